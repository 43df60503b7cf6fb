title: ["{flag} could be any of several flags", A shortened flag could be any of several]
cause:
  - vLLM takes the start of a flag only when one flag starts that way.
  - "These do: {candidates}."
  - "{stale}"
fixes:
  - text: This `vllm serve` has no --model. Give the model as the first word after it, and not in the config file.
    when: of_the_model
  - text: Write the flag that you mean in full.
references:
  - https://github.com/python/cpython/blob/0006cbca2a82/Doc/library/argparse.rst
clues:
  - 'ambiguous option: (?P<of_the_model>--model) could'
patterns:
  - 'error: ambiguous option: (?P<flag>--?[\w-]+)\S* could match (?P<candidates>.*)'
examples:
  - "vllm serve: error: ambiguous option: --max-num could match --max-num-batched-tokens, --max-num-seqs"
near_misses:
  - "vllm: error: unrecognized arguments: --max-number 8"
