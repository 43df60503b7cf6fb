title: The tokenizer could not be loaded
cause: Its files are missing or damaged, or it needs another mode or another version of transformers.
role: fallback
fixes:
  - text: Remove --tokenizer-mode {given_tokenizer_mode}, so that vLLM goes by the checkpoint's files.
    drop: [--tokenizer-mode]
  - text: Tokenizers change their interface between transformers versions. Upgrade vLLM, or install the transformers that
      it came with.
    pins: [transformers]
    when: lacking
    unconfirmed: true
  - text: Point --tokenizer at the original model, or copy its tokenizer files; if they are there, upgrade
      vLLM and transformers.
clues:
  - Tokenizer\w*'? (?:object )?has no (?P<lacking>attribute)
patterns:
  - Failed to load the tokenizer|could not parse ModelProto
  - Tokenizer\w*'? (?:object )?has no attribute|TokenizersBackend has no attribute
references:
  - https://github.com/lm-sys/FastChat/issues/1955
  - https://github.com/vllm-project/vllm/issues/41719
examples:
  - 'RuntimeError: Failed to load the tokenizer. If you are using a LLaMA-based model, use another.'
  - 'AttributeError: TokenizersBackend has no attribute max_chars_per_token'
