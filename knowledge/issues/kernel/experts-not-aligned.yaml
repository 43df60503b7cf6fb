title: FlashInfer's MoE kernel cannot take experts of this width
cause: Each rank's share of an expert must be a multiple of the kernel's block, and vLLM cannot pad it for
  this back end.
fixes:
  - text: Use Marlin's kernels for the experts.
    set:
      --moe-backend: marlin
    when: four_bit
    platforms: [cuda]
  - text: Use Triton's kernels for the experts.
    set:
      --moe-backend: triton
    unless: four_bit
    unconfirmed: true
    platforms: [cuda, rocm, xpu]
  - text: Keep the experts whole with --enable-expert-parallel.
    set:
      --enable-expert-parallel: null
    unconfirmed: true
    unless: one_gpu
patterns:
  - Intermediate size (?P<four_bit>padding) for w1 and w3
  - '[KMN] must be divisible by block[KMN]'
references:
  - https://github.com/vllm-project/vllm/blob/v0.35.0/vllm/model_executor/layers/quantization/utils/flashinfer_fp4_moe.py
examples:
  - 'NotImplementedError: Intermediate size padding for w1 and w3, for FLASHINFER_CUTLASS NvFp4 backend, but
    this is not currently supported'
  - 'AssertionError: K must be divisible by blockK'
