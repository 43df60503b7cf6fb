"""Choosing the versions that repair an environment. Shared by the install checks."""

from collections.abc import Iterable
from dataclasses import replace

from packaging.version import Version

from doctor import Fix, Install
from doctor.plugin import Environment, Launch, Severity, Vllm

# Built against one torch, so they move together.
TORCH_FAMILY = ("torch", "torchvision", "torchaudio", "xformers")
MODULE_PATHS = ("PATH", "PYTHONPATH")
LIBRARY_PATHS = (*MODULE_PATHS, "LD_LIBRARY_PATH", "LD_PRELOAD")


def severity(launch: Launch | None, certain: bool, paths: tuple[str, ...] = MODULE_PATHS) -> Severity:
    """The files were looked up with the shell's search paths, so a launch that sets its own may find others."""
    own_paths = launch and any(name in launch.variables for name in paths)
    return "error" if certain and not own_paths else "warning"


def as_released(vllm: Vllm, package: str) -> str | None:
    """The version of a package that came with this vLLM on its release date."""
    if Version(vllm.version).public != vllm.release.version:
        return None
    return vllm.release.resolved.get(package)


def requirement(vllm: Vllm, environment: Environment, package: str) -> str:
    from packaging.specifiers import SpecifierSet

    asked = environment.wanted.get(package) or environment.pins.get(package, "")
    released = as_released(vllm, package)
    if released and not asked.startswith("==") and SpecifierSet(asked).contains(released, prereleases=True):
        return f"{package}=={released}"
    return package + asked


def off_pin(environment: Environment) -> list[str]:
    """The packages that do not meet vLLM's own requirements."""
    return [each.package for each in environment.unmet if each.requirer == "vllm"]


def install(
    vllm: Vllm, environment: Environment, text: str, packages: Iterable[str], *, reinstall: bool = False
) -> Fix:
    """`text` has {} where the requirements go."""
    requirements = tuple(requirement(vllm, environment, package) for package in dict.fromkeys(packages))
    return Fix(text.format(" ".join(requirements)), edits=(Install(requirements, reinstall),))


def back_to_release_date(vllm: Vllm, environment: Environment, packages: Iterable[str]) -> Fix | None:
    """For those of them that have another version than this vLLM came with."""
    moved = [name for name in packages if as_released(vllm, name) not in (None, environment.packages.get(name))]
    return install(vllm, environment, "Install {}, as on this vLLM's release date.", moved) if moved else None


def reinstall_as_is(vllm: Vllm, environment: Environment, package: str) -> Fix:
    if package == "vllm" and environment.vllm_origin in ("source", "editable"):
        return rebuild_vllm(environment)
    if any(each.package == package for each in environment.unmet):
        return install(vllm, environment, "Install {} afresh.", [package], reinstall=True)
    same = f"{package}=={environment.packages[package]}" if package in environment.packages else package
    return Fix(f"Reinstall {same}.", edits=(Install((same,), reinstall=True),))


def rebuild_vllm(environment: Environment) -> Fix:
    text = "Rebuild vLLM from its checkout, against the torch that is installed."
    folder = environment.vllm_folder
    if environment.vllm_origin != "editable" or not folder:
        return Fix(text)
    return Fix(text, edits=(Install((), options=("--no-build-isolation", "-e", folder.removesuffix("/vllm"))),))


def match_torch(vllm: Vllm, environment: Environment, suspect: str = "torch") -> Fix:
    """Bring torch and its companions to the builds that vLLM was made for. `suspect` is the one that failed."""
    wrong = [name for name in TORCH_FAMILY if name in off_pin(environment)]
    if wrong:
        fix = install(vllm, environment, "Install {}, as this vLLM requires.", wrong)
        return _without_overlaps(environment, fix) if "torch" in wrong else fix
    if suspect == "vllm" and environment.vllm_origin in ("source", "editable"):
        return rebuild_vllm(environment)
    # The versions are right, so a build is not: another index's, or one for another CUDA.
    names = [name for name in TORCH_FAMILY[:3] if name in environment.pins] if suspect in ("torch", "vllm") else []
    fix = install(
        vllm, environment, "Reinstall {} in the build that suits this vLLM.", names or [suspect], reinstall=True
    )
    return _without_overlaps(environment, fix) if "torch" in names else fix


def _without_overlaps(environment: Environment, fix: Fix) -> Fix:
    """An installer keeps a library that seems to be there, though another CUDA family has written over its files."""
    shared = tuple(dict.fromkeys(name for pair in environment.overlaps for name in pair))
    if not shared:
        return fix
    edits = tuple(replace(edit, uninstall_first=shared) for edit in fix.edits if isinstance(edit, Install))
    return Fix(f"{fix.text} First remove the libraries that two CUDA versions share.", edits=edits)


def one_cuda_family(vllm: Vllm, environment: Environment) -> Fix:
    """Of NVIDIA's packages that write the same files, keep those that torch needs."""
    if "torch" in off_pin(environment):  # the family to keep is that of the torch to come
        return match_torch(vllm, environment)
    overlaps, torch = environment.overlaps, environment.torch
    family = f"-cu{(torch.cuda or '').partition('.')[0]}" if torch else "-cu"
    keep = [next((name for name in pair if name.endswith(family)), pair[0]) for pair in overlaps]
    drop = tuple(name for pair in overlaps for name in pair if name not in keep)
    same = tuple(f"{name}=={environment.packages[name]}" for name in keep)
    return Fix("Remove the other CUDA family's libraries, and restore torch's own.", edits=(Install(same, True, drop),))
