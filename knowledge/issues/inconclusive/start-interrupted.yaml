title: The start was stopped from outside before it had finished
cause: vLLM had logged no error when it got Ctrl-C or SIGTERM. The log does not show who sent that, or whether the
  start was slow or hung.
role: wrapper
fixes:
  - text: If a script, a probe or a scheduler stopped it, raise that time limit. A first start downloads and compiles, which
      takes minutes.
  - text: If it came within seconds, find what sent it (a script's cleanup, a closed terminal, a `pkill`), and start again.
outranks: [only-aftermath]
patterns:
  - match: ^KeyboardInterrupt
    with: 'Initializing an? (?:V\d )?LLM engine|non-default args: '
    without: failed to start|WorkerProc (?!was terminated)|died unexpectedly|Application startup complete
references:
  - https://github.com/vllm-project/vllm/issues/16588
examples:
  - |2
    INFO 01-01 00:00:00 [core.py:1] Initializing a V1 LLM engine (v0.20.0) with config: model='a/b'
    KeyboardInterrupt: terminated
