title: An adapter needs --enable-lora
cause: The engine has no LoRA layers, so it stops when it loads the first adapter.
fixes:
  - text: Add --enable-lora.
    set: {--enable-lora: null}
  - text: If it is given, this platform's code for the model has no LoRA. Merge the adapter into the weights, or upgrade vLLM.
    when: logged
patterns:
  - (?<!when )LoRA is not enabled(?:\.|$)
  - match: object has no attribute 'lora_manager'
    frames: :(?:add_lora|init_static_loras)$
references:
  - https://github.com/vllm-project/vllm/blob/v0.35.0/vllm/v1/worker/lora_model_runner_mixin.py
examples:
  - 'ValueError: Call to add_lora method failed: LoRA is not enabled. Use --enable-lora to enable LoRA.'
  - |2-
      File "/opt/venv/lib/python3.12/site-packages/vllm/v1/worker/lora_model_runner_mixin.py", line 160, in add_lora
    AttributeError: 'GPUModelRunner' object has no attribute 'lora_manager'
