"""vLLM's dependencies, against each other and against what its source imports."""

from collections.abc import Iterator

from packaging.version import Version

from doctor import Finding, Fix, Install, Skip, check, issue
from doctor.checks.install.fixes import (
    TORCH_FAMILY,
    as_released,
    back_to_release_date,
    install,
    match_torch,
    off_pin,
    one_cuda_family,
    reinstall_as_is,
    requirement,
    severity,
)
from doctor.plugin import BrokenImport, Environment, Hardware, Host, Launch, Unmet, Variables, Vllm, requirement_for

_BREAKING_MAJOR_VERSIONS = ("transformers", "numpy", "pydantic")
_MOST_NAMED = 6


@check(area="install")
def imports_resolve(
    environment: Environment, vllm: Vllm, launch: Launch | None, hardware: Hardware | None
) -> Iterator[Finding]:
    # A folder that hides the install is not judged by the install's list of files.
    judged = [each for each in environment.broken_imports if not (each.lost_file and environment.vllm_shadow)]
    by_package = {each.package or each.module: each for each in reversed(judged)}
    absent = [name for name, each in reversed(by_package.items()) if each.package not in environment.packages]
    if "amdsmi" in absent:
        absent.remove("amdsmi")
        yield issue("amdsmi-unusable", severity="warning" if hardware and hardware.wsl else None)
    if absent:
        first = by_package[absent[0]]
        # An install that lost one package has often lost those that only it needed.
        # A module's name is no proof of a package's, so only required packages are offered.
        required = [each.package for each in environment.unmet if each.package not in environment.packages]
        names = sorted(dict.fromkeys(required), key=lambda name: name not in absent)[: 2 * _MOST_NAMED]
        fixes = [install(vllm, environment, "Install {}.", names)] if first.package else []
        if "setuptools" in absent:
            fixes = [_restore_setuptools(vllm, environment, [name for name in names if name != "setuptools"])]
        yield issue(
            "dependency-missing",
            severity=severity(launch, True),
            fixes=fixes,
            advised=bool(fixes),
            module=first.module,
            importer=first.importer,
        )
    for package, broken in reversed(by_package.items()):
        if package in environment.packages:
            yield _lacks_name(launch, vllm, environment, package, broken)


def _restore_setuptools(vllm: Vllm, environment: Environment, others: list[str]) -> Fix:
    """Packages import it without requiring it."""
    lacks_resources = any(each.module == "pkg_resources" for each in environment.broken_imports)
    bounded = requirement_for("pkg_resources") if lacks_resources else None
    wanted = (
        bounded or requirement(vllm, environment, "setuptools"),
        *(requirement(vllm, environment, name) for name in others),
    )
    return Fix(f"Install {' '.join(wanted)}.", edits=(Install(wanted),))


def _lacks_name(
    launch: Launch | None, vllm: Vllm, environment: Environment, package: str, broken: BrokenImport
) -> Finding:
    if broken.lost_file or package == broken.importer_package:
        fixes = [reinstall_as_is(vllm, environment, package)]
        return issue(
            "file-damaged",
            severity=severity(launch, True),
            fixes=fixes,
            advised=True,
            file=broken.module,
            damage="it is missing",
        )
    return issue(
        "dependency-lacks-name",
        severity=severity(launch, True),
        evidence=[f"{broken.importer}: {broken.statement}"],
        fixes=[
            _restore_setuptools(vllm, environment, [])
            if broken.module == "pkg_resources"
            else _agree(vllm, environment, package, broken.importer_package)
        ],
        advised=True,
        name=broken.name or broken.module,
        package=package,
        installed=environment.packages[package],
        importer=broken.importer_package,
    )


def _agree(vllm: Vllm, environment: Environment, package: str, user: str) -> Fix:
    """Make a package and one that uses it fit each other."""
    pair = [name for name in (package, user) if name != "vllm"]
    wrong = [name for name in pair if any(each.package == name for each in environment.unmet)]
    if any(name in TORCH_FAMILY for name in wrong):
        return match_torch(vllm, environment)
    if wrong:
        # If vLLM's own requirement is off for the user, what the user asks of the package does not count.
        culprits = [user] if user in off_pin(environment) else wrong
        return install(
            vllm,
            environment,
            "Install {}.",
            [*culprits, *(name for name in off_pin(environment) if name not in TORCH_FAMILY)][:_MOST_NAMED],
        )
    if back := back_to_release_date(vllm, environment, pair):
        return back
    date = vllm.release.date
    edit = Install(
        tuple(requirement(vllm, environment, name) for name in pair), reinstall=True, options=("--exclude-newer", date)
    )
    return Fix(f"Go back to {' and '.join(pair)} as of {date}, when this vLLM was released.", edits=(edit,))


@check(area="install")
def transformers_still_fits(environment: Environment, vllm: Vllm) -> Iterator[Finding]:
    if environment.transformers_clashes:
        yield issue(
            "transformers-too-new",
            evidence=environment.transformers_clashes,
            installed=environment.packages.get("transformers"),
            transformers_pin=as_released(vllm, "transformers"),
            model_type="aimv2" if "'aimv2'" in environment.transformers_clashes[0] else None,
        )
    if environment.kernels_too_new:
        yield issue(
            "kernels-package-too-new",
            installed=environment.packages.get("kernels"),
            fixes=[_drop_kernels(vllm, environment)],
            advised=True,
        )


def _drop_kernels(vllm: Vllm, environment: Environment) -> Fix:
    if "kernels" in environment.pins:
        return _agree(vllm, environment, "kernels", "transformers")
    return Fix("Uninstall kernels; this vLLM does not need it.", edits=(Install((), uninstall_first=("kernels",)),))


@check(area="install")
def fastapi_fits_starlette(environment: Environment, vllm: Vllm) -> Iterator[Finding]:
    if environment.starlette_too_new:
        yield issue(
            "fastapi-mismatch",
            evidence=[_describe(environment, each) for each in environment.unmet if each.package == "starlette"],
            fixes=[_agree(vllm, environment, "starlette", "fastapi")],
        )


@check(area="install")
def protobuf_is_new_enough(environment: Environment, vllm: Vllm, variables: Variables) -> Iterator[Finding]:
    if environment.too_new_for_protobuf and not variables.is_on("TEMPORARILY_DISABLE_PROTOBUF_VERSION_CHECK"):
        fix = install(vllm, environment, "Install {}.", ["protobuf"])
        evidence = [f"{environment.too_new_for_protobuf[0]}; {environment.packages['protobuf']} is installed"]
        yield issue("protobuf-mismatch", evidence=evidence, fixes=[fix], advised=True)


@check(area="install")
def requirements_hold(environment: Environment, vllm: Vllm) -> Iterator[Finding]:
    enforced = [each for each in environment.unmet if each.enforced and each.package in environment.packages]
    for each in enforced:
        yield issue(
            "numba-numpy-mismatch" if each.requirer == "numba" else "dependency-version-refused",
            evidence=[_describe(environment, each)],
            fixes=[_agree(vllm, environment, each.package, each.requirer)],
            advised=True,
            requirer=each.requirer,
            package=each.package,
            installed=environment.packages[each.package],
        )
    if others := [each for each in environment.unmet if each not in enforced]:
        names = (off_pin(environment) or [each.package for each in others])[:_MOST_NAMED]
        yield issue(
            "requirements-unmet",
            evidence=[_describe(environment, each) for each in others[:_MOST_NAMED]],
            fixes=[install(vllm, environment, "Install {}.", names)],
            count=len(others) if len(others) > 1 else None,
        )


def _describe(environment: Environment, unmet: Unmet) -> str:
    installed = environment.packages.get(unmet.package)
    return f"{unmet.requirer} requires {unmet.package}{unmet.specifier}; {installed or 'none'} is installed"


@check(area="install")
def dependencies_not_far_ahead(environment: Environment, vllm: Vllm) -> Iterator[Finding]:
    for package in _BREAKING_MAJOR_VERSIONS:
        then, now = as_released(vllm, package), environment.packages.get(package, "").partition(".")[0]
        if then and now.isdecimal() and int(now) > Version(then).major and package not in off_pin(environment):
            yield issue(
                "dependency-newer-than-release",
                package=package,
                installed=environment.packages[package],
                released=then,
            )


@check(area="install")
def flashinfer_parts_agree(environment: Environment, vllm: Vllm, variables: Variables) -> Iterator[Finding]:
    version = environment.packages.get("flashinfer-python")
    if not version or vllm.platform != "cuda" or variables.get("FLASHINFER_DISABLE_VERSION_CHECK"):
        return
    for part in ("flashinfer-cubin", "flashinfer-jit-cache"):
        installed = environment.packages.get(part, version).partition("+")[0]
        if installed != version.partition("+")[0]:
            moved = "flashinfer-python" in off_pin(environment)
            text = f"Uninstall {part}, or install its version {version}. FlashInfer also works without it."
            remove = Fix(text, edits=(Install((), uninstall_first=(part,)),))
            tested = "flashinfer-python" in environment.pins and part in environment.flashinfer_refuses
            yield issue(
                "flashinfer-version-mismatch",
                severity="error" if tested else "warning",
                fixes=[install(vllm, environment, "Install {}.", ["flashinfer-python"]) if moved else remove],
                advised=True,
                part=part,
                installed=installed,
                version=version,
            )


@check(area="install")
def one_copy_of_each(environment: Environment, vllm: Vllm) -> Iterator[Finding]:
    for package, versions in environment.duplicates.items():
        # Each uninstall removes one copy.
        edit = Install((requirement(vllm, environment, package),), uninstall_first=(package,), reinstall=True)
        fix = Fix("Uninstall it until no copy is left, then install it once.", edits=(edit,))
        yield issue("duplicate-package", fixes=[fix], package=package, versions=" and ".join(versions))
    if overlaps := environment.overlaps:
        fix = one_cuda_family(vllm, environment)
        yield issue("cuda-families-mixed", evidence=[" and ".join(pair) for pair in overlaps], fixes=[fix])


@check(area="install")
def installed_vllm_is_found(
    environment: Environment, launch: Launch | None, vllm: Vllm | None, host: Host | None
) -> Iterator[Finding | Skip]:
    if not vllm:
        yield Skip(environment.failure or f"vLLM is not installed in {environment.python}.")
        return
    built = environment.kernels is not None or vllm.platform not in ("cuda", "rocm") or bool(environment.plugins)
    if environment.vllm_shadow:
        yield issue(
            "vllm-shadowed",
            severity=severity(launch, not built),
            folder=environment.vllm_folder,
            entry=environment.vllm_shadow,
        )
    elif not built or not environment.vllm_folder:
        yield issue(
            "vllm-extension-missing",
            fixes=[reinstall_as_is(vllm, environment, "vllm")],
            advised=True,
            folder=environment.vllm_folder,
        )
    here = host.vllm_in_current_folder if host else None
    if here and here != environment.vllm_folder:
        yield issue("vllm-shadowed", severity="warning", folder=here, current=True)
