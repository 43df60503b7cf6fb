"""Fixes for a program that builds `LLM(…)` itself, and so has keywords where a server has flags."""

import json
from dataclasses import replace

from doctor.core.edits import DropFlag, FlagEdit, SetFlag, SetVariable
from doctor.core.findings import Finding, Fix
from doctor.explain.case import Case
from doctor.fixes.verify import without_launch

_BUILDS_ONE = r"^\s*[\w.]+ = (?:vllm\.)?(?P<name>V?LLM)\("


def in_a_scripts_terms(findings: tuple[Finding, ...], case: Case) -> tuple[Finding, ...]:
    """The log states its arguments as a server does, but a `vllm serve` command is not what this user ran."""
    if case.given.launch:
        return findings
    frames = [frame for raised in case.attempt.exceptions for frame in raised.frames]
    pasted = case.attempt.search(_BUILDS_ONE)
    if not (pasted or any(frame.in_vllm == "entrypoints/llm.py" for frame in frames)):
        return findings
    is_langchains = (pasted or {}).get("name") == "VLLM" or any("langchain" in frame.package for frame in frames)
    place = "LangChain's vllm_kwargs" if is_langchains else "the call of LLM"
    return tuple(
        replace(each, fixes=tuple(_with_keywords(fix, case, place) for fix in each.fixes)) for each in findings
    )


def _with_keywords(fix: Fix, case: Case, place: str) -> Fix:
    if not fix.edits or not all(isinstance(edit, FlagEdit) for edit in fix.edits):
        return fix
    given = [_keyword(edit, case) for edit in fix.edits if isinstance(edit, SetFlag)]
    dropped = [
        case.keyword_of(edit.flag) for edit in fix.edits if isinstance(edit, DropFlag) and case.may_have(edit.flag)
    ]
    changes = [f"give {', '.join(given)}"] * bool(given) + [f"leave out {' and '.join(dropped)}"] * bool(dropped)
    text = f"{fix.text} In {place}, {', and '.join(changes)}." if changes else fix.text
    return replace(
        fix, text=text, command=without_launch([each for each in fix.edits if isinstance(each, SetVariable)])
    )


def _keyword(edit: SetFlag, case: Case) -> str:
    flag, *keys = edit.flag.split(".")
    value = not flag.startswith("--no-") if edit.value is None else _typed(edit.value)
    for key in reversed(keys):
        value = {key: value}
    return f"{case.keyword_of(flag)}={value!r}"


def _typed(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text
