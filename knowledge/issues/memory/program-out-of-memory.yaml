title: The calling program ran out of GPU memory, outside vLLM
cause:
  - An allocation of {asked} failed with {free} free.
  - The traceback is whole and never enters vLLM.
fixes:
  - text: If a vLLM engine shares the card, it holds gpu_memory_utilization of it from the start. Lower that, put the engine
      to sleep while the program works, or give it a card of its own.
  - text: 'Make the program''s own work smaller: its batch, its sequence length or its model.'
  - text: If other processes hold the card, stop them, or choose a free one with CUDA_VISIBLE_DEVICES.
outranks: [out-of-memory, profile-run-too-large, warm-up-does-not-fit, weights-do-not-fit, compile-does-not-fit]
clues:
  - Tried to allocate (?P<asked>[\d.]+ \w+)\. .* of which (?P<free>[\d.]+ \w+) is free
patterns:
  - match: (?:CUDA|HIP|XPU|NPU) out of memory
    raised_in: script
references:
  - https://docs.vllm.ai/en/latest/features/sleep_mode/
examples:
  - |
    Traceback (most recent call last):
      File "/home/me/train.py", line 80, in <module>
      File "/opt/venv/lib/python3.12/site-packages/torch/autograd/graph.py", line 824, in _engine_run_backward
    torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB.
