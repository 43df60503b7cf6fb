title: The Intel GPU's runtime is out of resources
cause: Level Zero says this for want of memory, and also after a kernel or a collective has crashed.
fixes:
  - text: The device was lost as well, so it may be stuck from an earlier start. Reboot, and update Intel's GPU driver and firmware.
    when: lost
    unconfirmed: true
  - text: If the model nearly fills the card, lower --gpu-memory-utilization, --max-num-seqs and --max-model-len, or use a smaller
      model or more cards.
  - text: If it failed while compiling, the parallel compilers used up the device. Run one at a time.
    env:
      TORCHINDUCTOR_COMPILE_THREADS: '1'
    unless: loading
  - text: Otherwise reboot, update Intel's GPU driver, and upgrade vLLM.
    unless: lost
    unconfirmed: true
clues:
  - UR_RESULT_ERROR_(?P<lost>DEVICE_LOST)
patterns:
  - UR_RESULT_ERROR_OUT_OF_RESOURCES
references:
  - https://github.com/intel/llm-scaler/issues/595
examples:
  - 'RuntimeError: level_zero backend failed with error: 40 (UR_RESULT_ERROR_OUT_OF_RESOURCES)'
