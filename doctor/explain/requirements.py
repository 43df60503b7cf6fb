"""The package that one of vLLM's own messages asks for."""

import re
from collections.abc import Iterator

from doctor.core.edits import Install
from doctor.core.findings import Fix
from doctor.explain.case import Case
from doctor.explain.pins import package_of, pin_of
from doctor.explain.sites import Origin
from doctor.knowledge.modules import requirement_for
from doctor.knowledge.release_facts import releases_with

_VERSION = r"\d+(?:\.\d+)+"
_BY_COMMAND = re.compile(
    rf"""pip install (?:-U |--upgrade )?['"]?(?P<name>[a-z][\w-]*)(?P<rest>(?:\[\w+\])?(?:[>=]={_VERSION})?)"""
    r"""(?=['"`)]|\.?$|\. | -U)"""
)
_BY_VERSION = re.compile(
    rf"(?P<name>[A-Za-z][\w-]*)(?: version)? ?(?:>= ?| (?=[\d.]+ or (?:later|newer)))(?P<least>{_VERSION})"
)
_BUILT_FOR_A_PLATFORM = ("torch", "triton", "torchvision", "torchaudio", "flash-attn")


def fix_by_requirement(origin: Origin | None, said: str, case: Case) -> Fix | None:
    """The name is taken from the source and not from the log, where anyone's code may have written it."""
    asked = list(_asked_for(origin.site.message, " ".join(said.split()))) if origin else []
    package, rest = max(asked, key=lambda each: bool(each[1]), default=("", ""))
    if not package or package in _BUILT_FOR_A_PLATFORM:
        return None
    if "[" not in rest and (pin := pin_of(package, case)):
        rest = f"=={pin}"
    return Fix(f"Install {package}{rest}.", edits=(Install((f"{package}{rest}",)),), unconfirmed=True)


def _asked_for(message: str, said: str) -> Iterator[tuple[str, str]]:
    """Each package, with its extra or its version."""
    for found in _BY_COMMAND.finditer(message):
        if _is_whole(found[0], said):
            yield package_of(found["name"].replace("-", "_")), found["rest"]
    for found in _BY_VERSION.finditer(message.partition(" and ")[0]):  # of several needs, any may be the one unmet
        name = found["name"].lower()
        # Drivers, toolkits and libraries of the system have versions too.
        if _is_whole(found[0], said) and (requirement_for(name) or releases_with("resolved", package_of(name))):
            yield package_of(name), f">={found['least']}"


def _is_whole(words: str, said: str) -> bool:
    """The index cuts a long message short, and half a name is another package."""
    return bool(re.search(rf"{re.escape(words)}(?![\w-]|\.\d)", said))
