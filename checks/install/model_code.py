"""The imports of vLLM's code for the launch's model."""

from collections.abc import Iterator

from packaging.version import Version

from doctor import Finding, Fix, Install, check, issue
from doctor.checks.install.fixes import back_to_release_date, severity
from doctor.plugin import BrokenImport, Environment, Launch, Vllm, requirement_for, versions

_MAY_BE_A_PLUGINS = "A plugin may bring its own code for this model; --deep imports the one that vLLM takes."


@check(area="install")
def model_imports_resolve(environment: Environment, vllm: Vllm, launch: Launch) -> Iterator[Finding]:
    if launch.get("model_impl") == "transformers" or environment.broken_imports:
        return
    for broken in environment.broken_model_imports[:1]:
        finding = issue(
            "model-code-does-not-import",
            severity=severity(launch, True),
            evidence=[f"{broken.importer}: {broken.statement}"],
            fixes=list(_fixes(vllm, environment, broken)),
            lacking=broken.name or broken.module,
            package=broken.package,
            installed=environment.packages.get(broken.package or ""),
        )
        yield finding.in_doubt(_MAY_BE_A_PLUGINS) if environment.plugins else finding


def _fixes(vllm: Vllm, environment: Environment, broken: BrokenImport) -> Iterator[Fix]:
    package = broken.package
    if not package:
        if known := requirement_for(broken.module):
            yield Fix(f"Install {known}.", edits=(Install((known,)),))
    elif back := back_to_release_date(vllm, environment, [package]):
        yield back
    elif Version(vllm.version) < Version(newest := versions()[-1]):
        text = f"Upgrade vLLM to {newest}, whose code may fit a later {package}."
        yield Fix(text, edits=(Install((f"vllm>={newest}",)),), unconfirmed=True)
