title:
  - vLLM takes a folder or an id of the form owner/name, and {not_a_path} is neither
  - A file was not found in {searched}, which was then taken for a Hub id
  - There is no folder {model}
  - The model's path was not found, and was taken for a Hub id
cause: The process that failed does not find the path, or a file that it looks for there. It then asks the Hub, so its own
  message speaks of ids.
fixes:
  - text: No shell expanded the ~ in that path. Write the home folder out.
    when: tilde
  - text: For object storage, give --load-format runai_streamer; upgrade vLLM if you did, since several releases hand
      such a path to the Hub.
    when: in_a_bucket
  - text: This vLLM does not read `repo:quant_type`. Download the .gguf file and give its path; after 0.23.0, GGUF also needs
      vllm-gguf-plugin.
    when: gguf_tag
  - text: Give the Hub id as owner/name, without a tag, quotes or spaces; a name of Ollama's is not one.
    when: not_a_path
    unless: in_a_bucket
  - text: Correct {given_as}, which is where this name comes from, or leave it out. In a container, mount the
      folder and give its path inside.
  - text: Use the folder that does exist.
    model: '{suggestion}'
  - text: Under Ray every node reads the model itself. Put it at this very path on each, or on a volume that they share.
    when: under_ray
  - text: 'Correct the path: give the absolute path of the folder that holds config.json. In a container, mount
      the folder and give its path inside the container.'
    unless: given_as
  - text: If the folder is there, check that it is whole and that vLLM's user can read it, on every node. If so, upgrade
      vLLM and any plugin, since some ask the Hub about a local path.
    when: logged
clues:
  - 'Repo id must .*: ''(?P<not_a_path>[\w.-]+(?:/[\w.-]+)?:[^''\\]+)'''
  - "non-default args: .*'model': '(?P<not_a_path>[\\w.-]+(?:/[\\w.-]+)?:[^'\\\\]+)'"
  - 'GGUF:(?P<gguf_tag>(?:UD-)?I?Q\d)'
  - 'Repo id must .*: ''(?P<in_a_bucket>s3|gs|az)://'
  - '(?P<under_ray>RayWorkerWrapper|RayTaskError|across cluster\])'
  - 'Repo id must .*: ''(?P<tilde>~)/'
patterns:
  - match: 'Repo id must be in the form.*: ''(?P<searched>(?P<model>[^'']+))'''
    frames: :get_hf_file_to_dict$
  - 'Repo id must (?:be in the form|use alphanumeric chars)(?:.*: ''(?P<model>[^'']+)'')?'
  - Incorrect path_or_model_id
references:
  - https://github.com/vllm-project/vllm/blob/v0.35.0/vllm/transformers_utils/config.py
  - https://github.com/vllm-project/vllm/issues/8262
  - https://github.com/vllm-project/vllm-omni/issues/2123
examples:
  - 'huggingface_hub.errors.HFValidationError: Repo id must be in the form ''repo_name'' or ''namespace/repo_name'': ''/models/Qwen3-8B''. Use `repo_type` argument if needed.'
  - 'OSError: Incorrect path_or_model_id: ''/models/a''. Please provide either the path to a local folder or the repo_id of a model on the Hub.'
