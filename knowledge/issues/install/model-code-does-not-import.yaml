title:
  - vLLM's code for this model imports {lacking}, which {package} {installed} lacks
  - vLLM's code for this model imports {lacking}, which is not installed
  - vLLM's code for this model does not import
cause: Other models may start, since vLLM imports each one's code only when it is served.
fixes:
  - text: Install a version of {package} that has it.
  - text: Install the package that the model's card names for it.
    unless: package
references:
  - https://github.com/vllm-project/vllm/blob/v0.29.0/vllm/model_executor/models/pixtral.py
