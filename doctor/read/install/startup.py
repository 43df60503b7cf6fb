"""What every start of vLLM's server imports, and so which faults are certain to be met."""

import re
from contextlib import suppress

from packaging.version import InvalidVersion, Version

from doctor.read.install.imports import Miss, walk_imports
from doctor.read.install.modules import Modules
from doctor.situation.environment import Binary
from doctor.situation.vllm import Platform

_SERVER_MODULES = (
    "vllm.entrypoints.cli.main",
    "vllm.entrypoints.cli.serve",
    "vllm.entrypoints.openai.api_server",
    "vllm.model_executor.models.llama",
    "vllm.renderers.hf",
    # transformers imports these on first use, which comes at every start.
    "transformers.models.auto.configuration_auto",
    "transformers.tokenization_utils_base",
    "transformers.processing_utils",
)
_IF_INSTALLED = {
    "HAS_TRITON": "triton",
    "is_torch_available()": "torch",
    "is_vision_available()": "PIL",
    "is_tokenizers_available()": "tokenizers",
    "is_torchvision_available()": "torchvision",
    "is_torchaudio_available()": "torchaudio",
    "is_flash_attn_2_available()": "flash_attn",
}
_MAIN_EXTENSIONS = ("vllm._C", "vllm._C_stable_libtorch")


def entry_modules(vllm_version: str, platform: Platform) -> list[str]:
    """Modules that every start imports, if the release has them."""
    if platform not in ("cuda", "rocm"):
        return list(_SERVER_MODULES)
    old = vllm_version.startswith(("0.6.", "0.7."))
    engine = ["vllm.worker.worker"] if old else ["vllm.v1.engine.async_llm", "vllm.v1.worker.gpu_worker"]
    return [*_SERVER_MODULES, f"vllm.platforms.{platform}", *engine]


class Startup:
    def __init__(self, modules: Modules, vllm_version: str, platform: Platform) -> None:
        self._modules = modules
        self._platform = platform
        entries = [*entry_modules(vllm_version, platform), *self._command_modules()]
        walk = walk_imports(modules, entries, self._true_conditions())
        self.reached, self.misses = walk.reached, walk.misses
        detector = self.reached.get("vllm.platforms")
        if platform == "rocm" and detector and not modules.find("amdsmi"):
            self.misses.append(Miss(detector, "amdsmi"))  # guarded, but no AMD card is found without it

    def loads(self, binary: Binary) -> bool:
        """Whether a binary that cannot load stops any launch."""
        if binary.package == "vllm":
            return binary.module in _MAIN_EXTENSIONS and self.imports_extension(binary.module)
        top = binary.package.replace("-", "_")
        if top == "flash_attn" and b"self.apply_rotary_emb_flash_attn" in self._modules.read(
            "vllm.model_executor.layers.rotary_embedding.common"
        ):
            return self._platform != "cpu" and self._modules.find(top) is not None
        # xformers and FlashInfer carry on without their binaries until a kernel is called.
        return top not in ("xformers", "flashinfer_python", "flashinfer_jit_cache") and top in self.reached

    def imports_extension(self, module: str) -> bool:
        """A file that an older build left behind is never imported."""
        sources = (f"vllm.platforms.{self._platform}", "vllm._custom_ops", "vllm.platforms.interface")
        platform, wrappers, inherited = map(self._modules.read, sources)
        overrides = b"def import_kernels" in platform and b"super().import_kernels" not in platform
        statement = re.compile(rf"import {module}\b".encode())
        return bool(statement.search(platform + wrappers + (b"" if overrides else inherited)))

    def enforces(self, requirer: str, package: str, installed: str) -> bool:
        """Whether a package refuses to be imported with this version of another, which its requirement rules out."""
        if requirer not in self.reached:
            return False
        if requirer == "vllm" and installed:
            with suppress(InvalidVersion):
                return any(Version(installed) < Version(least) for least in self._least_versions(package))
            return False
        if requirer == "transformers":
            return f'\n    "{package}",'.encode() in self._modules.read("transformers.dependency_versions_check")
        if (requirer, package) == ("pydantic", "pydantic-core"):
            return b"_ensure_pydantic_core_version()" in self._modules.read("pydantic")
        return (requirer, package) == ("numba", "numpy") and b"or less" in self._modules.read("numba")

    def _least_versions(self, package: str) -> list[str]:
        """The versions below which vLLM raises on import. They may be lower than its requirement."""
        test = re.compile(
            rb'\nif Version\(version\("%s"\)\) < Version\("([\w.]+)"\):\n    raise ' % re.escape(package).encode()
        )
        sources = (self._modules.read(name) for name in self.reached if name.startswith("vllm."))
        return [least.decode() for source in sources for least in test.findall(source)]

    def _true_conditions(self) -> set[bytes]:
        conditions = {test for test, module in _IF_INSTALLED.items() if self._modules.find(module)}
        if self._platform in ("cuda", "rocm"):
            conditions |= {"current_platform.is_cuda_alike()", f"current_platform.is_{self._platform}()"}
        else:
            conditions -= {"HAS_TRITON", "is_flash_attn_2_available()"}
        return {condition.encode() for condition in conditions}

    def _command_modules(self) -> list[str]:
        """The `vllm` command imports all its subcommands, inside its main function."""
        source = self._modules.read("vllm.entrypoints.cli.main")
        return [name.decode() for name in re.findall(rb"\n    import (vllm\.entrypoints\.cli\.[\w.]+)", source)]
