"""Reads a whole vLLM install from its files."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice
from pathlib import Path
from typing import TypeVar

from packaging.version import Version

from doctor.read.install.binaries import Binaries
from doctor.read.install.cache import Files
from doctor.read.install.clashes import (
    kernels_refuses_transformers,
    starlette_refuses_fastapi,
    too_new_for_protobuf,
    transformers_clashes,
)
from doctor.read.install.compiled_ops import compiled_op_faults
from doctor.read.install.imports import Miss
from doctor.read.install.interpreter import Describe, Interpreter
from doctor.read.install.model_code import misses_of_model
from doctor.read.install.modules import Modules
from doctor.read.install.packages import Distribution, Packages
from doctor.read.install.python_ops import python_op_faults
from doctor.read.install.startup import Startup
from doctor.situation.environment import Binary, BrokenImport, Environment, Installer, OpFault, Torch, Unmet
from doctor.situation.vllm import Platform

T = TypeVar("T")

MAX_FAULTS = 12  # of each kind
MAX_UNMET = 30
MAX_PACKAGES = 300  # past this, only those that concern vLLM are listed

_RELEVANT_PACKAGE = re.compile(
    r"vllm|torch|triton|nvidia|cuda|nccl|rocm|amd|aiter|flash|xformers|transformers|numpy|zmq|ray|bitsandbytes|gguf|pip"
)
_PACKAGE_OF = {
    "PIL": "pillow",
    "cv2": "opencv",
    "pynvml": "nvidia-ml-py",
    "attr": "attrs",
    "google": "protobuf",
    "pythonjsonlogger": "python-json-logger",
    "lmformatenforcer": "lm-format-enforcer",
}
# Packages import these without requiring them, since every environment once had them.
_FROM_SETUPTOOLS = ("setuptools", "pkg_resources", "distutils")
_PLUGIN_GROUP = re.compile(r"^\[vllm\.\w*plugins\]\n((?:[^\[\n].*\n?)*)", re.M)


class InstallReader:
    def __init__(
        self, interpreter: Interpreter, describe: Describe, variables: Mapping[str, str], files: Files
    ) -> None:
        self._describe = describe
        self._interpreter, self._variables, self._files = interpreter, variables, files
        self._packages = Packages(interpreter.path, interpreter.version, files)
        self._installed = self._packages.installed
        self._requirements = self._packages.requirements("vllm")
        self._wrong = {each.name for _, each in self._requirements if not self._packages.meets(each)}
        self._modules = Modules(interpreter, files, {name.replace("-", "_") for name in self._wrong})
        self._torch = self._read_torch()

    def read(self) -> Environment:
        required = {"vllm", *(requirement.name for _, requirement in self._requirements)}
        listed = [
            name
            for name in sorted(self._installed)
            if len(self._installed) <= MAX_PACKAGES or name in required or _RELEVANT_PACKAGE.search(name)
        ]
        interpreter, files = self._interpreter, self._files
        environment = Environment(
            python=interpreter.executable,
            python_version=interpreter.version,
            may_run=interpreter.was_run,
            packages={name: self._installed[name].version for name in listed},
            installer=self._installer(),
            conda_packages=tuple(
                name for name in listed if self._installed[name].text("INSTALLER").startswith("conda")
            ),
            prefix=interpreter.prefix,
            externally_managed=not interpreter.virtual and files.watch(f"{interpreter.stdlib}/EXTERNALLY-MANAGED"),
            python_headers=files.watch(f"{interpreter.include}/Python.h"),
            torch=self._torch,
        )
        return self._with_vllm(environment, required) if "vllm" in self._installed else environment

    def broken_model_imports(self, architectures: Sequence[str], unmet: Sequence[Unmet]) -> tuple[BrokenImport, ...]:
        return _first(self._broken_imports(misses_of_model(self._modules, architectures), unmet))

    def _with_vllm(self, environment: Environment, required: set[str]) -> Environment:
        vllm, module = self._installed["vllm"], self._modules.find("vllm")
        folder = module.folders[0] if module and module.source and module.folders else None
        binaries = Binaries(self._interpreter, self._modules, self._packages, self._variables)
        platform = self._platform(binaries)
        startup = Startup(self._modules, vllm.version, platform)
        summaries = tuple(replace(each, imported_at_start=startup.loads(each)) for each in binaries.summaries())
        unmet = sorted(self._unmet(startup), key=lambda each: (not each.enforced, each.requirer != "vllm"))
        broken = _first(self._broken_imports(startup.misses, unmet))
        faulty = {each.package for each in broken} | {each.package for each in unmet[:MAX_UNMET]}
        for fault in filter(None, (each.fault for each in summaries)):
            faulty |= {fault.package, fault.provider_package}
        plugins = self._plugins()
        ops = self._op_faults(startup, binaries, summaries, [name for names in plugins.values() for name in names])
        return replace(
            environment,
            platform=platform,
            vllm_folder=folder,
            vllm_origin=vllm.origin,
            vllm_shadow=self._shadow(folder),
            pins={each.name: str(each.specifier) for owner, each in self._requirements if owner == "vllm"},
            wanted={name: self._wanted(name) for name in sorted(required & faulty - {"vllm"})},
            unmet=tuple(unmet[:MAX_UNMET]),
            duplicates={name: found for name, found in self._packages.duplicates().items() if name in required},
            overlaps=_first(self._overlaps()),
            plugins=tuple(plugins),
            platform_plugins=tuple(
                name for name in plugins if "[vllm.platform_plugins]" in self._installed[name].text("entry_points.txt")
            ),
            broken_imports=broken,
            transformers_clashes=_first(transformers_clashes(self._modules, startup.reached)),
            kernels_too_new=kernels_refuses_transformers(self._modules, startup.reached),
            starlette_too_new=starlette_refuses_fastapi(self._modules, startup.reached),
            too_new_for_protobuf=_first(too_new_for_protobuf(self._modules, startup.reached, self._version("protobuf")))
            if "protobuf" in self._wrong and "protobuf" in self._installed
            else (),
            flashinfer_refuses=self._flashinfer_refuses(),
            binaries=summaries,
            op_faults=_first(sorted(ops, key=lambda fault: not fault.at_start)),
        )

    def _read_torch(self) -> Torch | None:
        source = self._modules.read("torch.version").decode(errors="replace")
        values = dict(re.findall(r"""^(\w+)[^=\n]*= *["']([^"']+)""", source, re.M))
        return Torch(values["__version__"], values.get("cuda"), values.get("hip")) if "__version__" in values else None

    def _platform(self, binaries: Binaries) -> Platform:
        own = [library for module, library in binaries.libraries.items() if module.startswith("vllm.")]
        needed = " ".join(name for library in own for name in library.needed)
        tag = self._installed["vllm"].version.partition("+")[2]
        torch = self._torch or Torch("")
        signs: list[tuple[Platform, object]] = [
            ("rocm", "libamdhip64" in needed or "rocm" in tag),
            ("cuda", "libcuda" in needed),
            ("ascend", "vllm-ascend" in self._installed),
            ("tpu", "libtpu" in self._installed),
            ("xpu", "xpu" in tag or "xpu" in torch.version),
            ("cpu", "cpu" in tag or sys.platform == "darwin"),
            ("rocm", torch.hip),
        ]
        return next((platform for platform, sign in signs if sign), "cuda")

    def _installer(self) -> Installer:
        vllm, prefix = self._installed.get("vllm"), self._interpreter.prefix
        used = vllm.text("INSTALLER").strip() if vllm else ""
        if used == "conda":
            return "conda"
        made_by_uv = "\nuv = " in self._files.text(f"{prefix}/pyvenv.cfg")
        return "uv" if used == "uv" or (made_by_uv and "pip" not in self._installed) else "pip"

    def _shadow(self, folder: str | None) -> str | None:
        vllm = self._installed["vllm"]
        if folder is None or vllm.origin == "editable" or Path(folder).parent == vllm.folder.parent:
            return None
        return str(Path(folder).parent)

    def _plugins(self) -> dict[str, list[str]]:
        """Each package that has vLLM load its code, with the top-level modules that it names."""
        groups = {name: _PLUGIN_GROUP.findall(each.text("entry_points.txt")) for name, each in self._installed.items()}
        return {
            name: re.findall(r"= *(\w+)", "".join(found)) for name, found in groups.items() if found and name != "vllm"
        }

    def _unmet(self, startup: Startup) -> list[Unmet]:
        found = (
            Unmet(
                requirer,
                each.name,
                str(each.specifier),
                startup.enforces(requirer, each.name, self._version(each.name)),
            )
            for requirer, each in self._requirements
            if not self._packages.meets(each)
        )
        return list(dict.fromkeys(found))

    def _version(self, name: str) -> str:
        return self._installed[name].version if name in self._installed else ""

    def _wanted(self, name: str) -> str:
        """All that is asked of a package, leaving out requirers that are themselves at a wrong version."""
        asked = [each.specifier for owner, each in self._requirements if each.name == name and owner not in self._wrong]
        # Of many lower bounds, the highest says it all.
        bounds = sorted(
            (each for group in asked for each in group if each.operator == ">="), key=lambda each: Version(each.version)
        )
        others = [each for group in asked for each in group if each.operator != ">="]
        exact = [each for each in others if each.operator == "=="]
        return ",".join(dict.fromkeys(map(str, exact[:1] or [*bounds[-1:], *others])))

    def _broken_imports(self, misses: list[Miss], unmet: Sequence[Unmet]) -> Iterator[BrokenImport]:
        tops = {miss.module for miss in misses if "." not in miss.module and not miss.name}
        located = self._describe(tops).locations if tops else {}
        absent = [each for each in unmet if each.package not in self._installed]
        for miss in list({(each.module, each.name): each for each in reversed(misses)}.values())[::-1][
            : 4 * MAX_FAULTS
        ]:
            if located.get(miss.module) is not None:
                continue  # an import hook supplies it
            importer = self._owner(miss.importer.name) or miss.importer.name.partition(".")[0]
            provider = self._owner(miss.module)
            lost = not miss.name and provider is not None
            if not miss.name and not lost:
                # Some packages bundle a module and add it to the path; one that they require is surely not bundled.
                needed = _likeliest(
                    miss.module, [each.package for each in absent if importer in ("vllm", each.requirer)]
                )
                provider = needed or self._owner(miss.module.rpartition(".")[0])
                if miss.module in _FROM_SETUPTOOLS:
                    provider = "setuptools"
                if provider == importer != "vllm" or (provider is None and importer != "vllm"):
                    continue
            yield BrokenImport(miss.importer.name, importer, miss.module, miss.name, provider, lost)

    def _owner(self, module: str) -> str | None:
        """The package that installed a module, whether or not its file is still there."""
        if module.partition(".")[0] == "vllm" and self._modules.find(module):
            return "vllm"
        owner = self._packages.module_owner(module) if module else None
        return owner.name if owner else None

    def _flashinfer_refuses(self) -> tuple[str, ...]:
        """Early releases test no version, and late ones carry on without a package that fails the test."""
        source = self._modules.read("flashinfer.jit.env").decode(errors="replace")
        tested = dict.fromkeys(re.findall(r"(flashinfer-(?:cubin|jit-cache)) version \(.* does not match", source))
        return tuple(part for part in tested if f"Ignoring incompatible {part}" not in source)

    def _overlaps(self) -> Iterator[tuple[str, str]]:
        families: dict[str, list[Distribution]] = {}
        for name, package in self._installed.items():
            if name.startswith("nvidia-"):
                families.setdefault(re.sub(r"-cu\d+$", "", name), []).append(package)
        for one, other in (pair for family in families.values() for pair in combinations(family, 2)):
            if any(f"\n{path}," in other.record for path in re.findall(r"^([^,\n]+\.so[.\d]*),", one.record, re.M)):
                yield one.name, other.name

    def _op_faults(
        self, startup: Startup, binaries: Binaries, summaries: tuple[Binary, ...], plugin_modules: list[str]
    ) -> Iterator[OpFault]:
        tops = filter(None, map(self._modules.find, dict.fromkeys(["vllm", *plugin_modules])))
        folders = [top.folders[0] for top in tops if top.folders]
        sources = [path for folder in folders for path in self._modules.sources(folder)]
        has_its_torch = "torch" not in self._wrong and any(
            (owner, each.name) == ("vllm", "torch") for owner, each in self._requirements
        )
        if not has_its_torch or not self._as_published(sources):
            at_start = {module.source for module in startup.reached.values() if module.source}
            yield from python_op_faults(self._modules, folders, at_start)
        used = [each for each in summaries if each.package == "vllm" and startup.imports_extension(each.module)]
        extensions = {each.module: binaries.libraries[each.module] for each in used if not each.fault}
        site = self._installed["vllm"].folder.parent
        built_together = [*(str(each.path) for each in extensions.values()), f"{site}/vllm/_custom_ops.py"]
        if len(extensions) == len(used) and not self._as_published(built_together):
            yield from compiled_op_faults(extensions, self._modules, startup.reached)

    def _as_published(self, paths: list[str]) -> bool:
        """A wheel's files agree with each other and with its torch, and its wrappers for other devices are no fault."""
        vllm = self._installed["vllm"]
        return vllm.origin in ("index", "url") and all(
            vllm.recorded_sizes.get(path, -1) == self._files.size(path) for path in paths
        )


def _likeliest(module: str, packages: list[str]) -> str | None:
    """Which of some absent packages would have held a module."""
    words = [word.replace("_", "-").lower() for word in _PACKAGE_OF.get(module, module).split(".")]
    matching = [name for name in packages if any(word in name for word in words[-1:] + words[:1])]
    return min(matching, key=len, default=None)


def _first(faults: Iterable[T]) -> tuple[T, ...]:
    return tuple(islice(faults, MAX_FAULTS))
