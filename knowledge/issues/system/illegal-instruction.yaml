title: This CPU lacks an instruction that the build uses
cause: vLLM's CPU wheels and images are built for AVX-512, and some libraries need AVX2. A virtual machine
  may hide these from its guest.
fixes:
  - text: In a virtual machine, pass the host's CPU type through. Otherwise uninstall nixl, which brings {library}, if you
      transfer no KV cache.
  - text: For vLLM's CPU build on x86, build from source for this CPU (VLLM_CPU_DISABLE_AVX512=true), or use a host with
      AVX-512; in a virtual machine, pass the host's CPU type through.
  - text: On Arm or a Mac, use the image or build for arm64, not an emulated x86 one, and upgrade vLLM.
  - text: With a GPU build, it is another library. Have Python print which, and install an older version of it.
    env: {PYTHONFAULTHANDLER: "1"}
    when: logged
    unconfirmed: true
patterns:
  - 'Illegal instruction(?: +\(core dumped\)|$)|Signals\.SIGILL|Fatal Python error: Illegal instruction|exit(?:ed with)? code:? (?:132|-4)\b'
  - (?:(?P<library>UCX) library )?was compiled with (?:avx|sse)\w* but CPU does not support
  - '^非法指令|^Ungültiger Maschinenbefehl'  # as the shell says it in other languages
references:
  - https://github.com/vllm-project/vllm/issues/19494
examples:
  - Illegal instruction (core dumped)
  - 'FATAL: UCX library was compiled with avx but CPU does not support it.'
  - '非法指令 (核心已转储)'
