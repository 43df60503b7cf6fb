title:
  - The log stops after the only rank has set up its process group ({alone})
  - The log stops while NCCL connects the GPUs
cause: No error was logged. With several GPUs, a hang after "vLLM is using nccl" usually means that peer-to-peer traffic between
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
    unless: alone
  - text: Across nodes, set NCCL_SOCKET_IFNAME and GLOO_SOCKET_IFNAME on every node.
    unless: alone
  - text: One rank waits for no other. Run `py-spy dump` on the engine's process; if it is compiling a kernel, let it finish.
    when: alone
  - text: If a VPN or a firewall keeps it from its own address, use loopback.
    env: {VLLM_HOST_IP: 127.0.0.1}
    when: alone
  - text: See where it waits.
    env:
      NCCL_DEBUG: INFO
    platforms: [cuda, rocm, xpu]
    unless: alone
clues:
  - '^(?P<alone>world_size=1) rank=0 '
references:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting/
  - https://github.com/vllm-project/vllm/issues/3974
