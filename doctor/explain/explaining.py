"""From the lines of a log to the answer."""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from typing import Any

from doctor.core.findings import Diagnosis, Finding
from doctor.explain.answering import as_warnings, findings_for
from doctor.explain.case import Case
from doctor.explain.checking import AtHand, foreseen
from doctor.explain.matching import Hit, find_hits, harmless_lines, stage_of_mention
from doctor.explain.ranking import Suspect, find_root
from doctor.explain.scripts import in_a_scripts_terms
from doctor.explain.searching import with_search_link
from doctor.explain.stalls import where_it_waits
from doctor.fixes.write_shell import launch_command
from doctor.knowledge.catalogue import Catalogue, retired
from doctor.knowledge.stages import STAGES
from doctor.privacy.concealing import concealed
from doctor.read.logs.attempts import Attempt, split_attempts
from doctor.read.logs.facts import stated_model
from doctor.read.logs.lines import Line
from doctor.read.logs.stages import stage_in
from doctor.situation import Situation

_TRACEBACK_LINES = 80
_OF_LEFTOVERS = ("too-little-free-memory", "gpu-already-full", "port-in-use")  # as a crashed start leaves them
_FAILED_FIRST = "This ended the log's first start, and may come back once the later ones get that far."
_NO_OUTCOME = "The log shows neither a failure nor a server that came up."
_BY_STATUS = (
    "If the process is gone, its exit status says why: 137 is a kill, as for want of RAM; 132 an instruction that this"
    " CPU lacks; 139 a crash in native code."
)


def explain_lines(
    lines: Sequence[Line],
    given: Situation,
    catalogue: Catalogue,
    ignore: Collection[str],
    at_hand: AtHand | None = None,
) -> Diagnosis:
    if gone := retired(ignore):
        catalogue = Catalogue([*gone, *catalogue.own.values()])
    diagnosis = _explained(lines, given, catalogue, ignore, at_hand)
    diagnosis = concealed(diagnosis, situations=[given], log=(line.text for line in lines))
    return replace(diagnosis, findings=tuple(map(with_search_link, diagnosis.findings)))


def _explained(
    lines: Sequence[Line], given: Situation, catalogue: Catalogue, ignore: Collection[str], at_hand: AtHand | None
) -> Diagnosis:
    *earlier, attempt = split_attempts(lines)
    case = Case(attempt, given)
    notes = ["The log holds more than one start; the last one counts."] if earlier else []
    searched = attempt.death_after(attempt.ready) if attempt.ready else attempt
    hits = find_hits(searched, catalogue, case) if searched else []
    root = _root(searched, hits, ignore) if searched else None
    if not root and not attempt.ready and earlier and not earlier[-1].ready:
        before = Case(earlier[-1], given)
        hits_before = find_hits(before.attempt, catalogue, before)
        if root := _root(before.attempt, hits_before, ignore):
            case, searched, attempt, hits = before, before.attempt, before.attempt, hits_before
            notes = ["The last start in the log has no outcome yet, so this is about the one before."]
    facts = _facts(case, root, searched or attempt)
    if root and searched:
        if attempt.ready:
            serving = ", while it was serving" if searched.ended else ""
            notes.append(f"vLLM came up (line {attempt.ready.number}); this failure came later{serving}.")
        elif root.hit is None or root.hit.entry.role != "wrapper":
            notes += _where(root, searched)
        findings, skipped = findings_for(root, searched, case, catalogue, ignore, at_hand)
        findings = in_a_scripts_terms(findings, case)
        if findings[0].id == "start-interrupted":
            findings = _without_repeats(*findings, *where_it_waits(case, hits, catalogue, ignore))
        elif findings[0].id in _OF_LEFTOVERS and earlier and earlier[0] is not attempt:
            findings = _without_repeats(*findings, *_first_failure(Case(earlier[0], given), catalogue, ignore))
        summary = " ".join(filter(None, (*notes, case.note_on_release)))
        return Diagnosis("fail", findings, skipped, summary=summary, extra={"log": facts})
    if attempt.ready:
        return _healthy(case, attempt.ready, notes, facts, catalogue, ignore)
    warned = [hit for hit in hits if hit.entry.role == "cause" and hit.mention.line.level == "WARNING"]
    harmless = harmless_lines(hits)
    warned = [hit for hit in warned if hit.mention.line not in harmless and hit.entry.id not in ignore]
    findings = _without_repeats(
        *where_it_waits(case, hits, catalogue, ignore),
        *as_warnings(warned, attempt, case),
        *foreseen(case, ignore, at_hand),
    )
    return Diagnosis("unknown", findings, summary=_without_outcome(attempt, harmless), extra={"log": facts})


def _first_failure(case: Case, catalogue: Catalogue, ignore: Collection[str]) -> list[Finding]:
    root = None if case.attempt.ready else _root(case.attempt, find_hits(case.attempt, catalogue, case), ignore)
    if not root:
        return []
    finding = findings_for(root, case.attempt, case, catalogue, ignore, None)[0][0]
    return [replace(finding, severity="warning", cause=f"{_FAILED_FIRST} {finding.cause}")]


def _without_repeats(*findings: Finding) -> tuple[Finding, ...]:
    ids = [finding.id for finding in findings]
    return tuple(finding for place, finding in enumerate(findings) if finding.id not in ids[:place])


def _without_outcome(attempt: Attempt, harmless: Collection[Line]) -> str:
    if harmless and attempt.is_only_a_message:
        first = min(line.number for line in harmless)
        return f"{_NO_OUTCOME} Line {first} does not stop vLLM by itself; give the doctor what follows it."
    is_of_vllm = not attempt.stage and any(line.logger for line in attempt.lines)
    return f"{_NO_OUTCOME} {_BY_STATUS}" if is_of_vllm else _NO_OUTCOME


def _healthy(
    case: Case, ready: Line, notes: Sequence[str], facts: dict[str, Any], catalogue: Catalogue, ignore: Collection[str]
) -> Diagnosis:
    from doctor.explain import healthy
    from doctor.read.logs.summary import summary_of

    summary, vllm = summary_of(case.attempt), case.stated
    came_up = f"vLLM {f'{vllm.version} ' if vllm else ''}came up (line {ready.number})."
    return Diagnosis(
        "ok",
        tuple(note for note in healthy.slow_paths(summary, catalogue) if note.id not in ignore),
        summary=" ".join([came_up, *notes, *healthy.sentences(summary, case.situation)]),
        extra={"log": facts | healthy.fields(summary)},
    )


def _where(root: Suspect, attempt: Attempt) -> list[str]:
    if not (stage := stage_of_mention(root.mention, attempt)):
        return []
    raised = root.mention.raised
    if raised and raised.trace and not stage_in(raised) and not raised.has_header:
        return []  # lines were left out, and later stages may be among them
    if raised and raised.ended_the_program and not any(frame.in_vllm for frame in raised.frames):
        return []  # the program's own error, at a time that vLLM's last line does not show
    if not (raised and stage_in(raised)) and attempt.has_only_progress_bars:
        return []  # only stderr is here, and most stages are logged on stdout
    worker = re.search(r"\w*Worker[\w =]*? pid", root.mention.line.process)
    return [f"It failed {f'in {worker[0][:-4]}, ' if worker else ''}while {STAGES[stage]}."]


def _root(attempt: Attempt, hits: Sequence[Hit], ignore: Collection[str]) -> Suspect | None:
    silenced = [
        replace(hit, entry=replace(hit.entry, role="harmless")) if hit.entry.id in ignore else hit for hit in hits
    ]
    return find_root(attempt, silenced)


def _facts(case: Case, root: Suspect | None, searched: Attempt) -> dict[str, Any]:
    attempt, situation = case.attempt, case.situation
    raised = root.mention.raised if root else None
    traceback = [*raised.trace, *raised.message[:10]] if raised else [root.mention.line] if root else []
    return {
        **(asdict(situation.log) if situation.log else {}),
        "stage": (root and not attempt.ready and stage_of_mention(root.mention, searched)) or attempt.stage,
        "process": root.mention.line.process or None if root else None,
        "vllm": situation.vllm.version if situation.vllm else None,
        "inferred_releases": list(case.inference.releases) if case.inference.places else None,
        "model": situation.launch.model if situation.launch else stated_model(attempt),
        "command": launch_command(situation.launch) if situation.launch else None,
        "traceback": [line.text for line in traceback[-_TRACEBACK_LINES:]],
    }
