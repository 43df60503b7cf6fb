title: The attention kernel does not take this block size
cause: Back ends accept only certain KV cache block sizes, and hybrid models enlarge theirs to match the Mamba
  state.
fixes:
  - text: Give the one size that it takes.
    set: {--block-size: '{only}'}
  - text: Use blocks of 32 tokens.
    set:
      --block-size: '32'
    when: flashinfer
    unconfirmed: true
  - text: The back ends of this model's layers share no size that divides {common}. Try 64, which sparse attention needs, or 128.
    set: {--block-size: '64'}
    unconfirmed: true
  - text: Drop --block-size, or use another attention back end.
    set:
      --attention-backend: TRITON_ATTN
    drop:
      - --block-size
    platforms: [cuda, rocm, xpu]
  - text: Drop --block-size.
    drop: [--block-size]
    platforms: [cpu, tpu, ascend, hpu]
  - text: Upgrade vLLM.
clues:
  - No common block size for (?P<common>8|16|32)\b
patterns:
  - '[Bb]lock size must be (?:a multiple of|divisible by) \d+|Unsupported block size|No common block size for|share
    no supported KV cache block size|block size \d+ is not supported by attention'
  - match: arange's range must be a power of 2
    frames: attention/
  - There is a bug in (?P<flashinfer>FlashInfer) block_size 16|only supports block size (?P<only>\d+)|KV cache blocks
    cannot be split into|manager block cannot be split into
references:
  - https://github.com/vllm-project/vllm/blob/v0.35.0/vllm/v1/attention/backends/rocm_aiter_fa.py
examples:
  - 'ValueError: Block size must be a multiple of 16.'
  - |2-
      File "/opt/venv/lib/python3.12/site-packages/vllm/v1/attention/ops/prefix_prefill.py", line 1, in forward
    ValueError: arange's range must be a power of 2
  - 'AssertionError: There is a bug in FlashInfer block_size 16 head size 256 support.'
