title:
  - transformers {transformers} does not know the model type {model_type}
  - The installed transformers does not know the model type {model_type}
  - The installed transformers does not know this model type
cause:
  - vLLM reads config.json through transformers, and so cannot load {architecture}.
  - The first vLLM that loads it is {added_in}.
  - transformers {transformers_needed} knows it.
  - The last vLLM that loads it is {last_in}.
  - '{never}'
  - No vLLM up to {unknown_until} loads it, with the transformers that it came with.
  - A model that is newer than the install is the usual reason.
  - '{stale}'
fixes:
  - text: Upgrade transformers to {transformers_needed} or later; this vLLM has the model.
    install:
      - transformers>={transformers_needed}
    when: only_transformers
  - text: Upgrade vLLM to {added_in} or later, which brings a newer transformers.
    install:
      - vllm>={added_in}
  - text: Upgrade only transformers, to {transformers_needed} or later, if this vLLM has the model and allows that.
    install: ['transformers>={transformers_needed}']
    when: logged
  - text: If the model card asks for a later transformers, upgrade transformers to that; if this vLLM holds it back, upgrade
      vLLM too.
    unless: added_in
  - text: If it is a type of its authors' own, no transformers has it. Install the package or plugin that the model card
      names, run it with its authors' code, or serve a copy in transformers' format; such names often end in -hf.
    when: logged
    unless: transformers_needed
will_not_help:
  - --trust-remote-code
patterns:
  - has model type `(?P<model_type>[^`]+)` but Transformers does not recognize
  - but Transformers does not recognize this architecture
  - match: 'KeyError: ''(?P<model_type>\w+)'''
    frames: configuration_auto\.py
  - The checkpoint you are trying to load has model type
references:
  - https://docs.vllm.ai/en/stable/models/supported_models/
examples:
  - 'ValueError: The checkpoint you are trying to load has model type `qwen3_vl` but Transformers does not recognize this architecture.'
  - |2-
      File "/opt/venv/transformers/models/auto/configuration_auto.py", line 1, in __getitem__
    KeyError: 'gemma4'
  - 'ValueError: The checkpoint you are trying to load has model type qwen3 but Transformers does not recognize this architecture.'
near_misses:
  - 'ValueError: Model architectures [''FooForCausalLM''] are not supported for now.'
