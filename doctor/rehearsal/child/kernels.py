"""Kernels that are compiled when first used. Triton's only write in place, so they need not run."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from importlib.abc import MetaPathFinder
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import Any

from .driver import Card
from .limits import StandIn


def stand_in_for_triton(card: Card) -> None:
    if not find_spec("triton"):
        return
    import torch
    import triton
    from triton.backends import backends
    from triton.backends.compiler import GPUTarget
    from triton.runtime.jit import JITFunction, KernelInterface

    properties = torch.cuda.get_device_properties(0)
    limits = {
        "max_shared_mem": properties.shared_memory_per_block_optin,
        "multiprocessor_count": properties.multi_processor_count,
    }
    backends["nvidia"].driver.is_active = staticmethod(lambda: True)
    triton.runtime.driver.set_active(
        StandIn(
            get_current_target=lambda: GPUTarget("cuda", card.major * 10 + card.minor, 32),
            get_current_device=lambda: 0,
            get_active_torch_device=lambda: torch.device("cuda", 0),
            get_benchmarker=lambda: None,
            utils=StandIn(get_device_properties=lambda _: limits),
        )
    )
    KernelInterface.__getitem__ = lambda self, grid: StandInKernel
    JITFunction.run = StandInKernel


class StandInKernel:
    """What a launch or a compilation returns."""

    n_regs, n_spills = 32, 0
    metadata = StandIn(shared=0, num_warps=4)

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def _init_handles(self) -> None:
        pass


def stand_in_for_flashinfer() -> None:
    """Its kernels write in place too."""

    def patch(module: Any) -> None:
        for value in vars(module).values():
            if isinstance(value, type) and "build_and_load" in vars(value):
                value.build_and_load = StandInModule  # type: ignore[attr-defined]

    _after_import("flashinfer.jit.core", patch)


def stand_in_for_nvidias_server() -> None:
    """vLLM asks whether kernels can be downloaded from it, and quietly refuses some launches if not."""

    def patch(module: Any) -> None:
        module.has_nvidia_artifactory = lambda: True

    _after_import("vllm.utils.flashinfer", patch)


def stand_in_for_the_toolkit() -> None:
    """vLLM refuses FlashInfer's and DeepGEMM's back ends where it finds no nvcc."""

    def patch(module: Any) -> None:
        module._deep_gemm_nvcc_path = lambda: "nvcc"
        module._nvcc_version = lambda _: None

    os.environ["VLLM_HAS_FLASHINFER_CUBIN"] = "1"  # a patch comes too late: the module asks as it is imported
    _after_import("vllm.utils.deep_gemm", patch)


def stand_in_for_humming(card: Card) -> None:
    """It asks the driver about the card from C++, and aborts the process when there is no answer."""
    described = StandIn(
        index=0,
        name=card.name,
        is_ppu=False,
        sm_major=card.major,
        sm_minor=card.minor,
        sm_version=card.major * 10 + card.minor,
    )

    def patch(module: Any) -> None:
        module._get_device_info_extension = lambda: StandIn(_DeviceInfo=lambda _: described)

    _after_import("humming.utils.device", patch)


def _after_import(wanted: str, patch: Callable[[Any], None]) -> None:
    """Importing a kernel library takes a second, which most launches never spend."""

    class AfterImport(MetaPathFinder):
        def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
            if name != wanted or not (spec := PathFinder.find_spec(name, path)) or not spec.loader:
                return None
            run = spec.loader.exec_module

            def run_and_patch(module: Any) -> None:
                run(module)
                patch(module)

            spec.loader.exec_module = run_and_patch  # type: ignore[method-assign]
            return spec

    sys.meta_path.insert(0, AfterImport())


class StandInModule(StandInKernel):
    def __getattr__(self, name: str) -> Any:
        return StandInKernel
