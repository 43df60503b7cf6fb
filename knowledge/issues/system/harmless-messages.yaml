title: Messages that look like errors, and do not stop vLLM
cause: vLLM and its libraries try optional features and log what they did not find. These lines also appear
  in starts that succeed, so they are never taken as the cause.
severity: note
role: harmless
patterns:
  - match: 'Worker \w+ pid \d+ died, exit code: -15'  # SIGTERM, with which a script that has finished ends its workers
    with: Graph capturing finished|init engine \(profile
    without: Traceback
  - Returning existing local_dir |Will ignore error and continue|Will try to load from local cache
  - ras/client_support\.cc:\d+ NCCL WARN Call to bind failed  # its diagnostics port, which only one job on a node gets
  - Error retrieving (?:safetensors|file list).*retrying
  - Error retrieving safetensors
  - Found ulimit of \d+ and failed to automatically increase
  - Cannot use FA version \d is not supported
  - Failed to load image Python extension
  - Failed to JIT torch c dlpack extension
  - Cannot save aot compilation to path
  - Skipping import of cpp extensions due to incompatible torch
  - 'Import error msg: No module named ''intel_extension_for_pytorch'''
  - (?:TPU|XPU|HPU|Neuron|CPU) platform is not available because
  - Failed to import Triton kernels
  - match: Failed to import from (?:vllm\._rocm_C|amdsmi) with
    with: detected platform cuda
  - Unable to register cu(?:DNN|FFT|BLAS) factory
  - Could not (?:find TensorRT|load dynamic library)
  - If out-of-memory error occurs during cudagraph capture
  - 'KeyError: ''/psm_'
  - match: 'NCCL WARN Call to bind failed: Address already in use'
    with: RAS failed to establish
  - NCCL WARN (?:Missing "iommu=pt"|NUMA auto balancing|Could not (?:open XML|read node)|NET/OFI|MSCCL)
  - socket\.cpp:\d+\] \[c10d\] The (?:hostname of the client socket cannot be retrieved|client socket cannot
    be initialized|server socket cannot be initialized)
  - Failed to establish connection to the (?:metrics|event\+metrics) exporter agent
  - Not enough SMs to use max_autotune_gemm mode
  - numa_migrate_pages failed
  - 'amdgpu\.ids: No such file or directory'
  - Skipping tactic
  - is part of \w+\.\w+'s signature, but not documented
  - model's config\.json\)\. VLLM_ALLOW_LONG_MAX_MODEL_LEN must be used
  - Export metrics to agent failed
  - Overriding a previously registered kernel
  - 'RuntimeWarning: Failed to read commit hash|No module named ''vllm\.(?:_version|commit_id)'''
  - cannot import name '_version' from partially initialized module 'vllm'
  - Failed to import Ray with
  - ^\S+ \[\d+\] NCCL INFO
  - ^(?:CUDA|HIP) kernel errors might be asynchronously reported
  - ^Compile with `TORCH_USE_(?:CUDA|HIP)_DSA`
  - match: ninja exited with status
    frames: _build_optional_torch_c_dlpack
  - match: 'torch/include/\S+ (?:fatal )?error: |#error C\+\+20'
    with: _build_optional_torch_c_dlpack
references:
  - https://github.com/vllm-project/vllm/blob/v0.35.0/vllm/transformers_utils/config.py
examples:
  - cannot import name '_version' from partially initialized module 'vllm' (most likely due to a circular import)
  - 'Returning existing local_dir `/m` as remote repo cannot be accessed in `snapshot_download` (Max retries exceeded with url: /api/models/a/b)'
  - 'node:1:2 [0] ras/client_support.cc:160 NCCL WARN Call to bind failed: Address already in use'
  - 'ERROR 03-08 20:37:09 [repo_utils.py:47] Error retrieving safetensors: Repo id must be in the form ''repo_name'' or ''namespace/repo_name'': ''/data/model''., retrying 1 of 2'
  - 'WARNING 01-07 02:29:45 [system_utils.py:258] Found ulimit of 51200 and failed to automatically increase with error current limit exceeds maximum limit. This can cause fd limit errors like `OSError: [Errno 24] Too many open files`.'
  - ERROR 03-19 03:24:15 [fa_utils.py:131] Cannot use FA version 2 is not supported due to FA2 is only supported on devices with compute capability >= 8
  - ERROR 03-08 20:37:09 [config.py:32] Failed to import Triton kernels. Please make sure your triton version is compatible.
