"""The target environment, from the cache where its files are unchanged."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

from packaging.version import InvalidVersion, Version

from doctor.read.install import cache
from doctor.read.install.interpreter import Describe, PythonFailed, ask_python, find_python
from doctor.situation.codec import decode
from doctor.situation.environment import BrokenImport, Environment
from doctor.situation.vllm import Vllm

# Editable installs of these are located through the interpreter's import hooks.
_LOCATED = ("vllm", "torch", "torchvision", "transformers", "flashinfer", "xformers", "flash_attn_2_cuda")


def read_environment(named: str | None, variables: Mapping[str, str], *, may_run: bool = True) -> Environment:
    python = find_python(named, variables)
    is_the_users = os.path.dirname(python) in variables.get("PATH", "").split(os.pathsep)  # noqa: PTH120
    describe = _describing(python, variables, may_run=may_run or is_the_users or python == find_python(None, variables))
    try:
        interpreter = describe(_LOCATED)
        key = (interpreter, variables.get("LD_LIBRARY_PATH"), variables.get("LD_PRELOAD"))
        with suppress(ValueError):
            return decode(Environment, cache.load(key))
        from doctor.read.install.reader import InstallReader

        files = cache.Files()
        environment = InstallReader(interpreter, describe, variables, files).read()
    except PythonFailed as error:
        return Environment(python, "", failure=str(error))
    cache.store(key, asdict(environment), files)
    return environment


def with_model_imports(environment: Environment, architectures: Sequence[str]) -> Environment:
    python = environment.python
    key = (python, environment.vllm_folder, os.environ.get("PYTHONPATH"), tuple(architectures))
    with suppress(ValueError):
        return replace(environment, broken_model_imports=decode(tuple[BrokenImport, ...], cache.load(key)))
    from doctor.read.install.reader import InstallReader

    describe = _describing(python, os.environ, may_run=environment.may_run)
    files = cache.Files()
    try:
        reader = InstallReader(describe(_LOCATED), describe, os.environ, files)
        broken = reader.broken_model_imports(architectures, environment.unmet)
    except PythonFailed:
        return environment
    cache.store(key, list(map(asdict, broken)), files)
    return replace(environment, broken_model_imports=broken)


def _describing(python: str, variables: Mapping[str, str], *, may_run: bool) -> Describe:
    if may_run:
        return partial(ask_python, python, variables=variables)
    from doctor.read.install.interpreter_files import read_python

    return partial(read_python, python)


def installed_vllm(environment: Environment) -> Vllm | None:
    try:
        version = Version(environment.packages.get("vllm", ""))
    except InvalidVersion:
        return None
    doubt = None
    if version.is_prerelease:
        doubt = "a nightly"
    elif environment.vllm_origin in ("source", "editable") or environment.vllm_shadow:
        doubt = "a build from source"
    elif version.local and not version.local.startswith(("cu", "rocm", "cpu", "xpu")):
        doubt = "a vendor's build"
    if environment.platform_plugins:  # it may change any flag or rule, in code of its own
        return Vllm(str(version), environment.platform, "installed", "a platform plugin is installed")
    vllm = Vllm(str(version), environment.platform, "installed", doubt, environment.plugins)
    if vllm.exact or not environment.vllm_folder:
        return vllm
    from doctor.read.install.own_facts import OwnFacts

    return replace(vllm, own_facts=OwnFacts(environment, vllm.version))
