"""Raw log text to lines without their prefixes, each with its process and level."""

import itertools
import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from doctor.read.logs.reframing import relay_prefix, unboxed

MAX_LINE_CHARACTERS = 16_000


class Line(NamedTuple):
    number: int
    text: str
    process: str = ""
    level: str = ""  # DEBUG, INFO, WARNING or ERROR; empty for what was printed, not logged
    logger: str = ""  # the file and line that logged it

    @property
    def pid(self) -> str:
        """A worker is renamed once it knows its rank."""
        return self.process.rpartition("pid=")[2]


# Pagers and log viewers spell the escape character out, or drop it.
_COLOUR = re.compile(
    r"\x1b\[[0-?]{0,40}[@-~]|(?:ESC|\^\[|\\x1b|\\033|\\u001b|#033|[␛\ufffd])\[[\d;]{0,20}m"
    r"|\[\d{1,2};\d{1,2}m|\[0m"
)
_COLOUR_HINT = re.compile(r"\[[\d;]{0,20}m")
# What web pages, chats and word processors make of a pasted log.
_ODD_SPACE = re.compile("[\u00a0\u2002-\u200a\u202f]")
_NO_WIDTH = re.compile("[\u200b\u2060\ufeff]")
_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_TIME = rf"\d{{4}}[-/]\d\d[-/]\d\d[T ]{_CLOCK}(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?"
_OUTER = re.compile(
    "(?:"
    + "|".join(
        (
            r">",  # a quoted reply
            r"(?P<service>[A-Za-z][\w.-]{0,80}) {1,40}\|",  # compose
            r"\[(?P<pod>pod/[^\] ]{1,200})\]",  # kubectl --prefix
            rf"(?:[A-Z]{{4,7}} )?\[?{_TIME}\]?(?: std(?:out|err) [FP]| \||:)?",  # containerd, CI
            r"\[resource\.labels[^\]]{0,100}\]",  # Cloud Logging
            rf"(?:\w{{3}} [ \d]\d {_CLOCK} )?[\w.-]{{1,64}} [\w.@-]{{1,64}}\[\d{{1,8}}\]:",  # journald
            r" {0,3}(?P<task>\d{1,4}):",  # srun --label
            r"\[(?P<rank>(?:rank|default) ?\d{1,5})\]:",  # torch.distributed
            r"\[\d{1,4},\d{1,4}\]<std(?:out|err)>:",  # mpirun
        )
    )
    + r")(?: |$|(?<=\]:)|(?<=>:))"
)
_PROCESS = r"\((?P<process>[A-Za-z][\w.:\- =]{0,80}?pid=\d{1,8}|pid=\d{1,8})(?:, ip=[^)]{1,45})?\) ?"
_LOGGER = (
    r"(?P<level>DEBUG|INFO|WARNING|ERROR|CRITICAL) (?:\d{4}-)?\d\d-\d\d "
    rf"{_CLOCK} \[?(?P<logger>[\w./-]{{1,120}}:\d{{1,6}})\] ?"
)
_OWN = re.compile(f"{_PROCESS}|{_LOGGER}")
_OWN_HINT = re.compile(r"pid=\d|:\d{1,6}\]")
# Other loggers' levels are read but left in place: their formats are too many to cut safely.
_FOREIGN_LEVEL = re.compile(
    r"[^A-Za-z]{0,40}(?:[a-z_.]{1,60}[^A-Za-z]{1,20})?(DEBUG|INFO|WARN|ERROR)(?:ING)?\b"
    r"|\[?([IW])\d{3,4} \d\d:|\[(W) |\S{1,300}:\d{1,6}: \w{0,40}(W)arning: "
    r"|(F)ailed to import from vllm\."  # a warning that is logged before vLLM has set up its logger
)
_INTRODUCES = re.compile(r"\S{1,300}:\d{1,6}: \w{0,40}Warning: .{1,300}:")  # its reason is on the next line
_LEVELS = {"D": "DEBUG", "I": "INFO", "W": "WARNING", "E": "ERROR", "C": "ERROR", "F": "WARNING"}
_JSON_MESSAGE_KEYS = ("log", "message", "MESSAGE", "msg", "textPayload")
_FRAME = re.compile(r'", line \d')
_TRACEBACK_PART = re.compile(
    r' (?=File \\?"|Traceback \(most|During handling of|The above exception|[\w.]{0,80}(?:Error|Exception): )'
)
_TERMINAL_WIDTHS = range(60, 320)
_ALL_ZERO = str.maketrans("123456789", "0" * 9)
_LINE_START = re.compile(r'\s*File "|Traceback |[\w.]{1,200}(?:Error|Exception): ')


def split_lines(text: str, first_number: int, most: int) -> list[Line]:
    """Lines are numbered as an editor numbers them, so parts of one physical line share a number."""
    every_row = _rows(
        text if text.isascii() else _ODD_SPACE.sub(" ", _NO_WIDTH.sub("", text)).replace("\u2011", "-"), first_number
    )
    rows = [*itertools.islice(every_row, most // 2), *deque(every_row, maxlen=most // 2)]
    width = _wrap_width(row for _, row in rows)
    lines: list[Line] = []
    continues = False
    for number, row in rows:
        source, rest = _without_outer_prefixes(row)
        if continues and not _OWN.match(rest) and not _LINE_START.match(rest):
            joined = (lines[-1].text + rest)[:MAX_LINE_CHARACTERS]
            lines[-1] = lines[-1]._replace(text=joined)
        else:
            lines.extend(part for line in _records(number, source, rest) for part in _unflattened(line))
            if len(lines) > 1 and lines[-2].level == "WARNING" and _INTRODUCES.fullmatch(lines[-2].text):
                lines[-1] = lines[-1]._replace(level=lines[-1].level or "WARNING")
        continues = len(row) == width
    if prefix := relay_prefix(line.text for line in lines if not line.logger):
        return [_without_prefix(line, prefix) for line in lines]
    return lines


def _without_prefix(line: Line, prefix: re.Pattern[str]) -> Line:
    found = None if line.logger else prefix.match(line.text)
    return _line(line.number, line.text[found.end() :], line.process, "", "") if found else line


def _rows(text: str, first_number: int) -> Iterator[tuple[int, str]]:
    may_be_coloured = "\x1b" in text or "\\u001" in text or _COLOUR_HINT.search(text)
    for number, physical in enumerate(text.split("\n"), first_number):
        if physical.startswith("{"):
            physical = _json_message(physical)
        if may_be_coloured:
            physical = _COLOUR.sub("", physical)
        for row in physical.rstrip("\r\n").replace("\r", "\n").split("\n"):
            if row:
                # A very long row is read in parts, so that what stands at its end is not lost.
                for start in range(0, len(row), MAX_LINE_CHARACTERS):
                    yield number, row[start : start + MAX_LINE_CHARACTERS]


def _json_message(row: str) -> str:
    try:
        record = json.loads(row)
    except (ValueError, RecursionError):
        return row
    for key in _JSON_MESSAGE_KEYS:
        if isinstance(message := record.get(key), str):
            level = str(record.get("levelname") or record.get("level") or "").upper()
            prefix = f"{level} 01-01 00:00:00 [json:0] " if level in _LEVELS.values() else ""
            whole = "\n".join(filter(None, (message, str(record.get("exc_info") or ""))))
            return "\n".join(prefix + part for part in whole.rstrip("\n").split("\n"))
    return row


def _wrap_width(rows: Iterable[str]) -> int | None:
    """A terminal that wraps leaves several different rows of exactly its width, and none longer."""
    unlike = {row.translate(_ALL_ZERO) if len(row) in _TERMINAL_WIDTHS else row for row in rows}
    lengths = Counter(map(len, unlike))
    width = max(lengths, default=0)
    return width if width in _TERMINAL_WIDTHS and lengths[width] >= 3 else None


def _without_outer_prefixes(row: str) -> tuple[str, str]:
    source, start = "", 0
    while found := _OUTER.match(row, start):
        source += found[found.lastgroup] if found.lastgroup else ""
        start = found.end()
    return source, row[start:]


def _records(number: int, source: str, row: str) -> Iterator[Line]:
    """Cut at vLLM's own prefixes, wherever they are: processes write into each other's lines."""
    process = level = logger = ""
    start = 0
    for found in _OWN.finditer(row) if _OWN_HINT.search(row) else ():
        if (before := row[start : found.start()]).strip():
            if _is_message(before, start):
                yield _line(number, before, source + process, level, logger)
            if start:
                process = level = logger = ""
        if found["process"]:
            process = found["process"]
        else:
            level, logger = _LEVELS[found["level"][0]], found["logger"]
        start = found.end()
    rest = _without_outer_prefixes(row[start:])[1] if start else row
    yield _line(number, rest, source + process, level, logger)


def _unflattened(line: Line) -> list[Line]:
    """A traceback that was pasted, or logged as a string, on one line."""
    frame = _FRAME.search(line.text)
    if not frame or not _TRACEBACK_PART.search(text := line.text.replace("\\n", " "), frame.end()):
        return [line]
    return [line._replace(text=part) for part in _TRACEBACK_PART.split(text)]


def _is_message(before: str, start: int) -> bool:
    """What stands ahead of vLLM's first prefix is usually some other tool's prefix."""
    return start > 0 or len(before) > 120 or "Error: " in before or "Exception: " in before or before == "^C"


def _line(number: int, text: str, process: str, level: str, logger: str) -> Line:
    if text.startswith("│"):
        text = unboxed(text)
    if not level and (found := _FOREIGN_LEVEL.match(text)):
        level = _LEVELS[found[found.lastindex or 1][0]]
    return Line(number, text, process, level, logger)
