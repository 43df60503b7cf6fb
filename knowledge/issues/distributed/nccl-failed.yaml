title: NCCL could not connect the GPUs
cause: NCCL hides the reason unless asked. The usual ones are an NCCL that does not suit the driver, two ranks
  on one card, and nodes that chose different networks.
role: symptom
fixes:
  - text: Start again with NCCL_DEBUG=INFO, which prints the reason; across nodes, also set NCCL_SOCKET_IFNAME
      on each.
    env:
      NCCL_DEBUG: INFO
  - text: If NCCL_PROTO, NCCL_ALGO or other tuning variables are set, unset them.
    when: usage
    unconfirmed: true
  - text: Give each rank a GPU of its own, and upgrade the nvidia-nccl package or the driver so that they suit each other
      and the card; VLLM_NCCL_SO_PATH names another NCCL.
  - text: On one machine, try without peer-to-peer.
    env:
      NCCL_P2P_DISABLE: '1'
clues:
  - (?P<usage>invalid usage|ncclInvalidUsage)
patterns:
  - NCCL [Ee]rror(?:\s\d)?:? (?:invalid usage|internal error|invalid argument|remote process exited)
  - 'NCCL error in: .*, (?:invalid usage|internal error|invalid argument|remote process exited)'
  - nccl(?:InvalidUsage|InternalError|InvalidArgument|RemoteError)
  - NCCL_ERROR_\w+
  - NCCL WARN No path computed
references:
  - https://github.com/vllm-project/vllm/issues/7201
  - https://github.com/vllm-project/vllm/issues/8691
examples:
  - 'RuntimeError: NCCL error: invalid usage (run with NCCL_DEBUG=WARN for details)'
  - 'torch.distributed.DistBackendError: NCCL error in: NCCLUtils.hpp:275, internal error - please report this
    issue to the NCCL developers'
  - 'ncclInternalError: Internal check failed.'
  - 'cupy_backends.cuda.libs.nccl.NcclError: NCCL_ERROR_INVALID_USAGE: invalid usage'
  - host:17:17 [1] graph/search.cc:115 NCCL WARN No path computed to go from GPU/0 to NVS/0
