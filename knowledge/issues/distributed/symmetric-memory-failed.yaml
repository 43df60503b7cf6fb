title: The all-reduce over symmetric memory could not be set up
cause: It needs multicast between whole GPUs of one machine. NCCL does the same work without it.
fixes:
  - text: This one is FlashInfer's. Turn that off, with the fusion that uses it.
    set: {--compilation-config: '{"pass_config": {"fuse_allreduce_rms": false}}'}
    env: {VLLM_ALLREDUCE_USE_FLASHINFER: '0'}
    when: flashinfer
  - text: Turn it off.
    env:
      VLLM_ALLREDUCE_USE_SYMM_MEM: '0'
    unless: flashinfer
  - text: If it still fails, turn off torch's multicast.
    env:
      TORCH_SYMM_MEM_DISABLE_MULTICAST: '1'
    unless: flashinfer
  - text: Under Ray each rank may see only its own GPU, so that all look alike. On one machine, use
      --distributed-executor-backend mp.
    when: overlapping
  - text: If that is not it, compare CUDA_VISIBLE_DEVICES with the number of ranks.
    when: ordinal
clues:
  - allocations from (?P<overlapping>overlapping) devices
patterns:
  - CUDASymmetricMemory|(?P<flashinfer>SymmDeviceMemory)
  - 'CUDA driver error: invalid device (?P<ordinal>ordinal)'
  - match: CUDA driver error
    frames: symm_mem|_symmetric_memory
    without: system not yet initialized
references:
  - https://github.com/vllm-project/vllm/issues/35724
  - https://github.com/vllm-project/vllm/issues/26525
  - https://github.com/vllm-project/vllm/issues/53320
examples:
  - 'RuntimeError: CUDASymmetricMemoryAllocator::rendezvous: detected allocations from overlapping devices from different ranks.'
  - |2-
      File "/opt/venv/lib/python3.12/site-packages/torch/distributed/_symmetric_memory/__init__.py", line 1, in rendezvous
    RuntimeError: CUDA driver error: invalid device ordinal
