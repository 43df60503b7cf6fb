title:
  - '{file} needs {library}, which is not there'
  - The library {library} is not there
  - A shared library is missing
cause:
  - The dynamic loader finds it in no wheel, in no folder of LD_LIBRARY_PATH and nowhere on the system.
  - This build is for CUDA {build_cuda}; most often torch is for another.
  - '{unused}'
fixes:
  - text: It is {optional} that needs it, not vLLM. Install that package's build for your CUDA, or uninstall it if this start
      does not use it.
  - text: Install vLLM and torch for the same CUDA version, here CUDA {build_cuda}, in a fresh environment
      (with uv, --torch-backend={cuda_tag}), or take vLLM's wheel for the CUDA version of your torch.
  - text: If the environment has nvidia/cu13/lib in its site-packages, adding that folder to LD_LIBRARY_PATH
      is enough.
    when: thirteen
  - text: Install the system's OpenGL libraries (libgl1 and libglib2.0-0), or keep only opencv-python-headless.
    when: graphics
  - text: 'Install the system''s NUMA library: libnuma1 on Debian and Ubuntu, numactl-libs on RHEL.'
    when: numa
  - text: Install the system's Open MPI libraries (libopenmpi-dev), which this torch was linked against.
    when: mpi
  - text: 'Install the system''s RDMA libraries: rdma-core, or libibverbs1 and ibverbs-providers.'
    when: rdma
  - text: It is torchcodec that needs NVIDIA's NPP. Install nvidia-npp for that CUDA version, or uninstall torchcodec if you
      serve no audio or video.
    when: npp
  - text: Reinstall torch, so that its nvidia-* wheels come with it; {library} is in one of them.
    when: from_wheel
  - text: Install the ROCm release that this build was made for, and add /opt/rocm/lib to LD_LIBRARY_PATH;
      on an NVIDIA card, install the CUDA build.
    when: from_rocm
  - text: Reinstall the package that brings {library}, or add its folder to LD_LIBRARY_PATH.
    unless: advised
follows:
  - torch-wrong-platform
outranks:
  - op-missing
patterns:
  - '(?P<library>lib(?!cuda\.so)(?:(?:cudart|nvrtc|nvJitLink|cublas|cublasLt)\.so\.(?P<build_cuda>\d+)[.\d]*|(?P<graphics>GL|glib-2\.0|xcb)\.so[.\d]*|[\w+.-]+\.so[.\d]*)):
    cannot open shared object file'
  - '(?:Error: |libraries: )(?P<library>(?!lib)[\w+-]+\.so[.\d]*): cannot open shared object file'
  - 'failed to open (?P<library>libnvrtc-builtins\.so[.\d]*\d)'
clues:
  - 'libcudart\.so\.(?P<thirteen>13): cannot open'
  - '(?P<numa>libnuma)\.so\S*: cannot open'
  - '(?P<mpi>libmpi)\w*\.so\S*: cannot open'
  - '(?P<from_wheel>lib(?:cudnn|nccl|cusparseLt|cupti|nvshmem_host|cufile))\.so\S*: cannot open'
  - '(?P<from_rocm>lib(?:amdhip64|hipblas|rocblas|MIOpen|roctx64))\.so\S*: cannot open'
  - '(?P<rdma>lib(?:ibverbs|rdmacm|mlx5))\.so\S*: cannot open'
  - '(?P<npp>libnpp)\w*\.so\S*: cannot open'
references:
  - https://github.com/vllm-project/vllm/issues/36099
examples:
  - 'ImportError: libcudart.so.12: cannot open shared object file: No such file or directory'
  - 'ImportError: libcudnn.so.9: cannot open shared object file: No such file or directory'
  - 'ImportError: ascend_transport.so: cannot open shared object file: No such file or directory'
  - 'nvrtc: error: failed to open libnvrtc-builtins.so.13.0.'
near_misses:
  - 'ImportError: libcuda.so.1: cannot open shared object file: No such file or directory'
