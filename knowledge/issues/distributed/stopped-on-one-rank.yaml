title: The log stops before the weights begin to load
cause: No error was logged. This start has one rank, so it waits for no other GPU or node.
severity: warning
fixes:
  - text: If the model is not on this machine yet, it may be downloading in silence. Download it first with `hf download`, and
      serve the local path.
    unless: local
  - text: If a VPN or a firewall keeps it from its own address, use loopback.
    env: {VLLM_HOST_IP: 127.0.0.1}
  - text: Run `py-spy dump` on the engine's process to see where it waits. If it is compiling a kernel, let it finish.
references:
  - https://docs.vllm.ai/en/latest/usage/troubleshooting/
