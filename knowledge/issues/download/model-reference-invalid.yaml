title: vLLM found no model at this path or id
cause: It is not a folder with config.json or params.json, and the Hub gave neither file for it.
role: fallback
fixes:
  - text: Correct {given_as}, which is where this name comes from, or leave it out. In a container, mount the
      folder and give its path inside.
  - text: 'A snapshot in the Hub''s cache holds only links into ../../blobs, so mount or copy the model''s whole folder.'
    when: snapshot
  - text: Check the path, or the id, which has the form owner/name. A folder must hold config.json itself; in a container,
      mount the folder and give its path inside.
    unless: given_as
  - text: If the id is right, check the network, HF_TOKEN for a private or gated model, that HF_HUB_OFFLINE is not set, and
      that the cache (HF_HOME or --download-dir) can be written.
    unless: rooted
  - text: 'If it is no whole language model: serve a LoRA adapter with --enable-lora on its base model, GGUF by the path of
      one file, and a diffusion model with vllm-omni and --omni.'
    when: logged
    unless: given_as
  - text: 'If the files are links, as in the Hub''s cache, mount what they point to as well.'
    unless: snapshot
clues:
  - (?:local directory specified:|configuration of) '(?P<rooted>[/.~])
  - (?:local directory specified:|configuration of) '[^']*/(?P<snapshot>snapshots)/
patterns:
  - Invalid repository ID or local directory specified
  - Can't load the configuration of '[\w/.~-]+'
references:
  - https://github.com/vllm-project/vllm-omni/issues/1877
  - https://github.com/vllm-project/vllm/blob/v0.35.0/vllm/transformers_utils/config.py
examples:
  - 'ValueError: Invalid repository ID or local directory specified: ''models/qwen''.'
  - 'OSError: Can''t load the configuration of ''/models/llava''. If you were trying to load it from'
