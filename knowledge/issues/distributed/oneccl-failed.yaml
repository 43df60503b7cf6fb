title: oneCCL, which connects the Intel GPUs, failed
cause: Its default ways of sharing memory between cards need a recent driver, /dev/dri/by-path and peer-to-peer
  access.
role: fallback
fixes:
  - text: This collective cannot be recorded in a graph. Start without graphs.
    set: {--enforce-eager: null}
    when: recording
    unconfirmed: true
  - text: Mount /dev/dri/by-path into the container, and try CCL_ZE_IPC_EXCHANGE=pidfd with CCL_ENABLE_SYCL_KERNELS=0;
      or upgrade vLLM.
    env:
      CCL_ZE_IPC_EXCHANGE: pidfd
      CCL_ENABLE_SYCL_KERNELS: '0'
    unconfirmed: true
  - text: If the model fits one card, start without --tensor-parallel-size.
    drop: [--tensor-parallel-size]
    unconfirmed: true
clues:
  - do not support sycl_graph (?P<recording>recording)
patterns:
  - 'oneCCL: .*EXCEPTION|\|CCL_ERROR\||zeMemOpenIpcHandle'
references:
  - https://github.com/vllm-project/vllm/issues/41663
  - https://github.com/vllm-project/vllm/issues/10109
examples:
  - 'RuntimeError: oneCCL: exec.cpp:122 start_workers: EXCEPTION: failed to start worker # 0'
