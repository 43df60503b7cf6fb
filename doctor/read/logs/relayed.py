"""An error that reaches the log at second hand: quoted by another program, escaped, or retyped."""

import re

from doctor.read.logs.fragments import likely_types, sure_type

_SEARCHED = 2000
_MOST_LEADS = 6
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_ODD_QUOTE = re.compile(r"[‘’“”]|\\['\"]")
_UNQUOTED = re.compile(r"(Error: (?:No module named|cannot import name) )`?(\w+(?:\.\w+)*)`?")
_OF_A_WORKER = re.compile(r"Worker failed with error '(.+?)(?:', please check the stack trace.*|'?)$")
_OF_A_RAY_TASK = re.compile(r"RayTaskError\((\w{1,60})\): +(?!ray::)(\S.*)")
_AS_REPR = re.compile(r"\b([A-Z]\w{1,60}(?:Error|Exception))\((['\"])(.+)\2,?\)\W{0,4}$")
_TYPE = re.compile(r"\w(?:Error|Exception)$")
_A_PATH = re.compile(r"'[^']*/")  # a lone quoted name is a KeyError's message, and this is more often a model's
_LEAD = re.compile(r"(?i)fail|error|exception|could not|cannot|unable")


def with_plain_quotes(text: str) -> str:
    """As Python wrote them, before an editor curled them, a program escaped them or a person left them out."""
    text = _UNQUOTED.sub(r"\1'\2'", text)
    return re.sub(r"\\+(['\"])", r"\1", text.translate(_QUOTES)) if _ODD_QUOTE.search(text) else text


def quoted_errors(text: str, *, has_frames: bool) -> list[str]:
    """Where a traceback has the exception itself, what a program says of others is about its optional parts."""
    return [*of_a_worker(text), *([] if has_frames else _of_a_caller(text))]


def of_a_worker(text: str) -> list[str]:
    """The engine repeats a worker's message without its type, and Ray under a type of its own."""
    if task := _OF_A_RAY_TASK.search(text[:_SEARCHED]):
        return [f"{task[1]}: {task[2]}"]
    found = _OF_A_WORKER.search(text[:_SEARCHED])
    return [f"{kind}: {found[1]}" for kind in likely_types(found[1])] if found else []


def _of_a_caller(text: str) -> list[str]:
    """A program that catches an exception logs its `repr`, or its message after some words of its own."""
    text = text[:_SEARCHED].rstrip()
    if found := _AS_REPR.search(text):
        return [f"{found[1]}: {found[3]}"]
    parts = text.split(": ", _MOST_LEADS)
    for count in range(1, len(parts)):
        lead, message = parts[count - 1], ": ".join(parts[count:])
        kind = sure_type(message)
        if kind and _TYPE.search(lead):
            break  # it is in Python's own form
        if kind and _LEAD.search(lead) and not _A_PATH.match(message):
            return [f"{kind}: {message}"]
    return []
