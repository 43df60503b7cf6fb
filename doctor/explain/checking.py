"""Running the checks on what a log states."""

from collections.abc import Callable, Collection
from dataclasses import replace

from doctor.core.edits import SetFlag
from doctor.core.findings import Finding
from doctor.engine.running import Results, run_checks
from doctor.explain.case import Case
from doctor.explain.matching import stage_of_mention
from doctor.explain.ranking import Suspect
from doctor.explain.upgrades import with_release_numbers
from doctor.fixes.verify import with_commands
from doctor.read.logs.attempts import Attempt
from doctor.situation import Situation

# Adds what this machine has of the log's model and, if the second argument names its `vllm` folder, of its install.
AtHand = Callable[[Situation, str | None], Situation]

REFUSED_WORDS = ("flag-unknown", "stray-argument", "switch-takes-no-value")
_NOT_SHOWN_BY_AN_ERROR = ("memory", "driver", "system")  # their errors are all known by their words


class Checks:
    def __init__(self, case: Case, situation: Situation, ignore: Collection[str]) -> None:
        self._case, self._situation = case, situation
        # vLLM logs only what its parser took, and a fork or a plugin adds flags of its own.
        self._ignore = ignore if case.given.launch else {*ignore, *REFUSED_WORDS, "flag-ambiguous"}
        self.results = run_checks(situation, self._ignore)

    def instead_of(self, finding: Finding, root: Suspect, searched: Attempt) -> Finding | None:
        """A check that finds the same fault has worked with more than one line, and has tried its fixes."""
        if not (same := _found_by_a_check(finding, root, searched, self.results)):
            return None
        checked = with_release_numbers(self._with_commands(same), self._case, None)
        return replace(checked, severity="error", fixes=checked.fixes or finding.fixes, caused_by=None, unsettled="")

    def as_warnings(self, besides: Collection[str] = ()) -> list[Finding]:
        """`besides` are the ids that the answer has already. Trying their fixes would run the checks again."""
        if self._case.attempt.stage not in (None, "config"):  # some values are refused later, but no keys
            besides = {*besides, "flag-setting-invalid"}
        errors = (found for found in self.results.errors if found.id not in besides)
        return [replace(self._with_commands(found), severity="warning") for found in errors]

    def _with_commands(self, finding: Finding) -> Finding:
        return with_commands(finding, self._situation, self.results, self._ignore)


def foreseen(case: Case, ignore: Collection[str], at_hand: AtHand | None) -> list[Finding]:
    """What the checks expect of a start whose log has no outcome yet."""
    if not case.situation.vllm or not case.situation.launch:
        return []
    return Checks(case, at_hand(case.situation, None) if at_hand else case.situation, ignore).as_warnings()


def _found_by_a_check(finding: Finding, root: Suspect, searched: Attempt, results: Results) -> Finding | None:
    if same := next((found for found in results.findings if found.id == finding.id), None):
        return same
    if root.hit and root.hit.entry.role == "cause" and finding.category not in ("model", "install"):
        return None
    if root.hit and root.hit.entry.role == "cause" and finding.category == "model" and _is_fixed_by_a_flag(finding):
        return None
    if finding.category in (*_NOT_SHOWN_BY_AN_ERROR, "inconclusive") or (
        root.hit and root.hit.entry.id.startswith("draft-")
    ):
        return None
    stage = stage_of_mention(root.mention, searched)
    for error in results.errors:
        # A fault in the flags or the packages would have ended the start before it came this far.
        is_passed = error.category in ("arguments", "install") and stage not in (None, "config", "server")
        may_be_it = not root.hit and error.category not in _NOT_SHOWN_BY_AN_ERROR and not is_passed
        if error.category == finding.category or may_be_it:
            return error
    return None


def _is_fixed_by_a_flag(finding: Finding) -> bool:
    """Then it is no symptom of what else is wrong with the checkpoint."""
    return any(isinstance(edit, SetFlag) for fix in finding.fixes[:1] for edit in fix.edits)
