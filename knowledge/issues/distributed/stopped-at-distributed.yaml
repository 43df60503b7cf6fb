title: The log stops while NCCL connects the GPUs
cause: No error was logged. A hang after "vLLM is using nccl" usually means that peer-to-peer traffic between
  the cards is blocked, by IOMMU or PCIe ACS; across nodes, that NCCL chose the wrong interface.
severity: warning
fixes:
  - text: Turn peer-to-peer off. If that helps, turn ACS or the IOMMU off in the firmware to get the speed
      back.
    env:
      NCCL_P2P_DISABLE: '1'
    set:
      --disable-custom-all-reduce: null
    platforms: [cuda, rocm, xpu]
  - text: Across nodes, set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME on every node.
  - text: See where it waits.
    env:
      NCCL_DEBUG: INFO
    platforms: [cuda, rocm, xpu]
references:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting/
  - https://github.com/vllm-project/vllm/issues/3974
