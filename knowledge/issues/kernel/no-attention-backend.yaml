title: No attention back end takes this model with these settings on this GPU
cause: Each one rejects something, and the message gives every reason. It may be the card or the model, a flag, or the draft
  model of --speculative-config, which needs a back end of its own.
fixes:
  - text: It asks for attention in both directions, as a DFlash or DSpark draft does. If there is a draft, start without it.
    drop: [--speculative-config]
    when: non_causal
  - text: Few back ends take float32. If the model allows it, use 16 bits.
    set: {--dtype: auto}
    when: full_precision
    unconfirmed: true
  - text: Drop --kv-cache-dtype, --block-size and --attention-backend if you set them.
    drop:
      - --kv-cache-dtype
      - --block-size
      - --attention-backend
  - text: For a multimodal model whose images attend both ways, serve the text model alone.
    set:
      --language-model-only: null
    when: prefix
    unconfirmed: true
  - text: Upgrade vLLM, since each release covers more cards and combinations.
  - text: Some back ends for MLA refuse this card. If the others refuse the model, use a newer GPU or another model.
    when: by_card
  - text: If there is a draft model, start without it; likewise context parallelism, a KV connector or VLLM_BATCH_INVARIANT,
      if the reasons name one.
    drop: [--speculative-config]
    unless: non_causal
    unconfirmed: true
patterns:
  - No valid (?:attention|MLA prefill) backend found
clues:
  - 'MLA\w*: \[(?P<by_card>compute capability) not supported'
  - No valid attention backend .*(?P<prefix>use_mm_prefix=True)
  - No valid attention backend .*(?P<non_causal>use_non_causal=True)
  - No valid attention backend .*(?P<full_precision> dtype=torch\.float32)
references:
  - https://github.com/vllm-project/vllm/blob/v0.35.0/vllm/platforms/cuda.py
examples:
  - 'ValueError: No valid attention backend found for cuda with AttentionSelectorConfig(head_size=512, use_mla=False). Reasons: {}'
