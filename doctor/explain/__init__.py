"""Reading a log down to its root cause."""

from collections.abc import Callable, Collection, Iterable

from doctor.core.findings import Diagnosis
from doctor.explain.checking import AtHand
from doctor.explain.explaining import explain_lines
from doctor.knowledge.catalogue import Catalogue
from doctor.read.logs.reading import read_file, read_lines
from doctor.situation import Situation


def explain_log(
    path: str,
    situation: Situation | None = None,
    *,
    ignore: Collection[str] = (),
    catalogue: Catalogue | None = None,
    progress: Callable[[str], None] | None = None,
    at_hand: AtHand | None = None,
) -> Diagnosis:
    """Explain a log file, or standard input for `-`. The Situation supplies what the log does not state."""
    lines = read_file(str(path), progress)
    return explain_lines(lines, situation or Situation(), catalogue or Catalogue(), ignore, at_hand)


def explain_text(
    text: str | Iterable[str],
    situation: Situation | None = None,
    *,
    ignore: Collection[str] = (),
    catalogue: Catalogue | None = None,
    at_hand: AtHand | None = None,
) -> Diagnosis:
    """Explain a log that is at hand as text or as lines."""
    return explain_lines(read_lines(text), situation or Situation(), catalogue or Catalogue(), ignore, at_hand)
