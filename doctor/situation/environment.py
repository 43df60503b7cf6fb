"""The Python environment that holds vLLM. Lists of faults are cut short, so that a snapshot stays small."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from doctor.core.frozen import frozen
from doctor.situation.vllm import Platform

Installer = Literal["pip", "uv", "conda"]
Origin = Literal["index", "url", "source", "editable"]


@frozen
class Torch:
    version: str  # with its local tag: "2.7.0+cu126"
    cuda: str | None = None
    hip: str | None = None


@frozen
class Unmet:
    """A requirement of vLLM, or of something that it requires, that does not hold."""

    requirer: str
    package: str
    specifier: str
    enforced: bool = False  # the requirer tests it when vLLM imports it


@frozen
class BrokenImport:
    """An import statement that is sure to run, and cannot succeed."""

    importer: str  # a module
    importer_package: str
    module: str
    name: str | None  # None: the module itself is absent
    package: str | None  # the installed package that should hold it
    lost_file: bool = False  # that package's own list of files has it

    @property
    def statement(self) -> str:
        return f"from {self.module} import {self.name}" if self.name else f"import {self.module}"


@frozen
class LoadFault:
    """Why the dynamic loader would refuse a binary."""

    kind: Literal["damaged", "library", "version", "symbols"]
    file: str  # the binary itself, or a library that it needs
    subject: str  # the damage, the library, the version or one of the symbols
    package: str | None = None  # to which `file` belongs
    provider: str | None = None  # the file that should have the version or the symbol
    provider_package: str | None = None
    count: int = 1
    other_abi: bool = False  # the symbol is there under the other setting of _GLIBCXX_USE_CXX11_ABI


@frozen
class Binary:
    package: str
    module: str  # "vllm._C"
    targets: tuple[str, ...] = ()  # "sm_90a", "compute_80", "gfx942"
    cuda_major: int | None = None
    fault: LoadFault | None = None
    imported_at_start: bool = False  # whatever the launch


@frozen
class OpFault:
    kind: Literal["annotation", "missing", "schema", "twice"]
    op: str
    place: str  # "vllm/_custom_ops.py:120"
    detail: str = ""  # the parameter and its type, the schema, or the other place
    at_start: bool = False  # every start meets it
    on_import: bool = False  # importing its module does


@frozen
class Environment:
    python: str
    python_version: str
    packages: Mapping[str, str] = field(default_factory=dict)  # canonical name to version
    failure: str | None = None  # why the interpreter could not be examined
    installer: Installer = "pip"
    conda_packages: tuple[str, ...] = ()  # those that conda installed, where pip would leave two copies
    prefix: str = ""
    externally_managed: bool = False
    python_headers: bool = True
    torch: Torch | None = None
    platform: Platform = "cuda"  # what vLLM was built for, whatever torch is
    vllm_folder: str | None = None  # the one that `import vllm` finds
    vllm_origin: Origin = "index"
    vllm_shadow: str | None = None  # the entry of the module path that hides the installed vLLM
    pins: Mapping[str, str] = field(default_factory=dict)  # vLLM's own requirements: name to specifier
    wanted: Mapping[str, str] = field(default_factory=dict)  # for a package in a fault, all that is asked of it
    unmet: tuple[Unmet, ...] = ()
    duplicates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # name to versions in one folder
    overlaps: tuple[tuple[str, str], ...] = ()  # builds for two CUDA families that write the same files
    plugins: tuple[str, ...] = ()
    platform_plugins: tuple[str, ...] = ()  # those of them that bring another kind of device
    broken_imports: tuple[BrokenImport, ...] = ()
    broken_model_imports: tuple[BrokenImport, ...] = ()  # in vLLM's code for the launch's model
    transformers_clashes: tuple[str, ...] = ()  # what vLLM does that this transformers no longer allows
    kernels_too_new: bool = False  # Hugging Face's `kernels` package stops the import of this transformers
    starlette_too_new: bool = False  # this FastAPI can make no router with it
    too_new_for_protobuf: tuple[str, ...] = ()  # generated modules that every start imports
    flashinfer_refuses: tuple[str, ...] = ()  # its packages of kernels that stop its import if their version is another
    binaries: tuple[Binary, ...] = ()
    op_faults: tuple[OpFault, ...] = ()
    may_run: bool = True  # not so if only a file names it

    def binary(self, *modules: str) -> Binary | None:
        return next((binary for binary in self.binaries if binary.module in modules), None)

    @property
    def kernels(self) -> Binary | None:
        """vLLM's main extension."""
        return self.binary("vllm._C_stable_libtorch") or self.binary("vllm._C")
