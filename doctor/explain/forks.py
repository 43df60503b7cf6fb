"""An error in code that stands among vLLM's files, and may be nobody's but the user's."""

from collections.abc import Iterator, Sequence

from doctor.core.findings import Fix
from doctor.explain.case import Case
from doctor.explain.matching import Mention
from doctor.explain.owners import INTERFACE
from doctor.knowledge.source_index import content_in, contents_of, indexed_releases, mark
from doctor.read.logs.tracebacks import Frame

_BUNDLED = ("third_party/", "vllm_flash_attn/")  # built with vLLM, and not in the index
_UNRELEASED = "No known release has the failing code, so it is a fork's, a patch's or a nightly's."
_IN_A_CHECKOUT = (
    "If the checkout that it ran from has changes of your own, look for the fault in them (`git diff`). Otherwise"
    " upgrade vLLM: pull and build again, or install a release."
)
_INSTALLED = "Take a newer build from the same place, or report it there. If a release has the model, try that."


def fixes_for_unreleased_code(mention: Mention, case: Case) -> Iterator[Fix]:
    frames = mention.frames
    if case.releases or not frames or not (inner := frames[-1]).in_vllm or inner.in_vllm.startswith(_BUNDLED):
        return
    if not _is_in_a_recent_vllm(inner, frames):
        return
    is_a_checkout = "-packages/" not in inner.path
    if _is_in_no_release(inner):
        yield Fix(f"{_UNRELEASED} {_IN_A_CHECKOUT if is_a_checkout else _INSTALLED}", unconfirmed=True)
    elif is_a_checkout and (INTERFACE.search(mention.line.text) or "NameError" in mention.line.text):
        yield Fix(_IN_A_CHECKOUT, unconfirmed=True)


def _is_in_a_recent_vllm(frame: Frame, frames: Sequence[Frame]) -> bool:
    """Other projects have a folder named vllm too, and a release before the index has files that it lacks."""
    folder, oldest = frame.path.removesuffix(frame.in_vllm), indexed_releases()[0]
    paths = (other.in_vllm for other in frames if other.in_vllm and other.path.startswith(folder))
    return any(contents_of(path) and (path.startswith("v1/") or not content_in(path, oldest)) for path in paths)


def _is_in_no_release(frame: Frame) -> bool:
    files, name = contents_of(frame.in_vllm), frame.function
    return not files or (name.isidentifier() and not any(mark(name) in file.function_marks for file in files))
