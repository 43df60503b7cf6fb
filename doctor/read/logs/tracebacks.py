"""Lines to Python exceptions: their frames, their messages and how they chain."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from doctor.knowledge.source_index import contents_of
from doctor.read.logs.lines import Line

MAX_MESSAGE_LINES = 40
MAX_TRACEBACK_LINES = 300
MAX_CHAIN = 10
CRASH = "crash"  # the type of a dump of the stack, which a signal leaves in place of an exception

_HEADER = "Traceback (most recent call last)"
_FRAME = re.compile(
    r"""File ["“](?P<path>[^"”]{1,400})["”](?:, line (?P<line>\d{1,7})\d*|(?<=\.py.)(?=,? in |,?$))"""
    r"(?:,? in (?P<function>[\w<>*]{1,100}))?"
    # As notebooks and pytest print a frame, and as people shorten one.
    r"|^ {0,12}(?:File |-> |at )?(?P<short>[\w~.…-]{0,60}/\S{1,400}\.pyx?)(?:(?::|, line )(?P<row>\d{1,7})[,:]?)?"
    r" +(?:in|\.\.\.) (?P<name>[\w<>.]{1,100})"
    r"|^ {0,12}(?P<input>(?:Cell|Input) In ?\[\d{0,6}\]|<ipython-input-[\w-]{1,40}>)(?:, line \d{1,7})?"
    r"(?:,? in (?P<defined>\w{1,100}))?"
)
_CELL = re.compile(r"(?:Cell|Input) In|<ipython-input-|.*/ipykernel_\d+/")
_LEFT_OUT = re.compile(r"\W*(?:\.{3}|…|\d+ frames)\W*")  # by a person, or by a notebook that folds them
_EXCEPTION = re.compile(
    r"[\s|]{0,12}(?:E {2,})?(?P<type>(?:[a-z_]\w{0,60}\.){0,8}_?(?:[A-Z]\w{0,60})?"
    r"(?:Error|Exception|Exit|Interrupt|Failed|Timeout)(?:_\w{1,40}|\(\w{1,60}\))?)(?:: ?|\s*$)"
)
_ANY_TYPE = re.compile(r"(?!self\.)(?P<type>(?:\w{1,60}\.){1,8}\w{1,60}|[A-Z][a-z]+[A-Z]\w{1,60})(?:: |\s*$)")
_VLLM = re.compile(r"(?:^|/)vllm(?:/|_\w+(?:/|\.py$)|$)")
_INSTALLED = re.compile(r"(?:site|dist)-packages/(?:\S*\.egg/)?(\w+)")
_POINTED_AT = re.compile(r"-*> +\d+ (.*)")  # a notebook shows the lines around it too
_CHAIN = re.compile(r"During handling of the above exception|The above exception was the direct")
_IGNORED = re.compile(r"Exception ignored (?:in|on|while)|--- Logging error ---")
_MAIN = re.compile(r"_?run_\w*(?:engine|worker)\w*|worker_\w+|execute_method|_try_\w+_model_cls")  # these give up
_CRASH = re.compile(r"Fatal Python error: (?:Aborted|Segm|Bus|Illegal|Floating)|!+ Segfault encountered")
_THREAD = re.compile(r"(?P<other>Thread 0x)|(?:Current thread|Stack) .*most recent call first")
_PYDANTIC = re.compile(r"\d validation errors? for ")
_PYDANTIC_REASON = re.compile(r"\s*(?:Value error, |Assertion failed, )|.*\[type=")


@dataclass(frozen=True)
class Frame:
    path: str  # with forward slashes, on Windows too
    function: str
    line: int = 0
    source: str = ""  # its first line, as quoted

    @property
    def is_a_cell(self) -> bool:
        return bool(_CELL.match(self.path))

    @property
    def package(self) -> str:
        """The top-level package of an installed file, or "vllm" for a checkout of it too. Empty for any other file."""
        if installed := _INSTALLED.findall(self.path):
            return str(installed[-1])
        return "vllm" if self.in_vllm and contents_of(self.in_vllm) else ""

    @property
    def in_vllm(self) -> str:
        """Its path below the package, if it may be one of vLLM's files."""
        before, found, below = f"/{self.path}".rpartition("/vllm/")
        is_anothers = "-packages/" in f"{before}/{below}" and not before.endswith(("-packages", ".egg"))
        return below if found and not is_anothers else ""

    def __str__(self) -> str:
        return f"{self.path}:{self.function}"


@dataclass(eq=False)
class Raised:
    """One exception. `type` is empty when the paste ends before the exception's own line."""

    type: str = ""
    frames: list[Frame] = field(default_factory=list)
    trace: list[Line] = field(default_factory=list)  # the header, frames and source lines
    message: list[Line] = field(default_factory=list)  # the exception's line and what follows it
    earlier: "Raised | None" = None
    direct: bool = False  # raised `from` the earlier one, not merely while handling it
    ignored: bool = False  # Python itself carried on
    shortened: bool = False  # frames were left out

    @property
    def line(self) -> Line:
        """The line that says what is wrong, which pydantic and some others put further down."""
        if not self.message or (self.is_bare and self.last_source_lines):
            return (self.last_source_lines or self.trace[-1:])[0]
        first, *rest = self.message
        if _PYDANTIC.search(first.text):
            return next((line for line in rest if _PYDANTIC_REASON.match(line.text)), first)
        return rest[0] if rest and _introduces(first, self.type) else first

    @property
    def has_header(self) -> bool:
        """Its outermost frames were not cut off."""
        return bool(self.trace) and _HEADER in self.trace[0].text

    @property
    def is_bare(self) -> bool:
        """A failed `assert` without a message: its source is all that it says."""
        return self.type == "AssertionError" and self.message[0].text.rstrip(": ").endswith(self.type)

    @property
    def last_source_lines(self) -> list[Line]:
        backwards = itertools.takewhile(lambda line: not _is_structure(line.text), reversed(self.trace))
        return list(backwards)[::-1]

    @property
    def ended_the_program(self) -> bool:
        """Printed by the interpreter as it exited, and not because it was told to stop."""
        outermost = self.frames[0].function if self.frames else ""
        stopped = any(raised.type.endswith(("Interrupt", "Exit", "CancelledError")) for raised in self.chain)
        return outermost in ("<module>", "_run_module_as_main") and not self.line.level and not stopped

    @property
    def was_caught(self) -> bool:
        """A traceback begins where its exception stopped: here in a thread, or in code of vLLM's that logged it."""
        if not self.frames or not self.has_header:
            return False
        outermost = self.frames[0]
        is_logged = self.line.level == "ERROR" and outermost.package == "vllm"
        return outermost.function == "_bootstrap_inner" or (is_logged and not _MAIN.fullmatch(outermost.function))

    @property
    def never_entered_vllm(self) -> bool:
        """A script's own error, whose traceback is whole."""
        paths = (frame.path for link in self.chain for frame in link.frames)
        has_begun = any(frame.function == "<module>" for frame in self.frames[:3])  # `python -m` puts two before it
        is_whole = self.ended_the_program and has_begun and not self.shortened
        return is_whole and not any(map(_VLLM.search, paths))

    @property
    def chain(self) -> list["Raised"]:
        """This exception and those that led to it, first raised first."""
        chain = [self]
        while (earlier := chain[-1].earlier) and len(chain) < MAX_CHAIN:
            chain.append(earlier)
        return chain[::-1]


@dataclass
class _Stream:
    """What one logger of one process is in the middle of."""

    current: Raised | None = None
    chained: bool = False
    direct: bool = False
    ignoring: bool = False
    in_other_thread: bool = False  # of a dump
    assertion: Line | None = None  # the line before, if it is an `assert`: a paste may begin below the last frame
    margin: str = ""  # a prefix of no known form, learnt from what stood before a frame


def find_exceptions(lines: Iterable[Line]) -> list[Raised]:
    """Every exception, in the order they began. Processes may interleave line by line."""
    streams: defaultdict[tuple[str, str], _Stream] = defaultdict(_Stream)
    found: list[Raised] = []
    for line in lines:
        if not line.text.strip():
            continue
        if line.logger and (printed := streams.get((line.process, ""))):
            _close_message(printed)
        stream = streams[line.process, line.logger]
        if begun := _feed(stream, line):
            found.append(begun)
        stream.assertion = line if line.text.lstrip().startswith("assert ") else None
    return found


def _close_message(stream: _Stream) -> None:
    if stream.current and stream.current.message and not stream.chained:
        stream.current = None


def _feed(stream: _Stream, line: Line) -> Raised | None:
    """Take one line; return the exception that it begins, if any."""
    text, current = line.text, stream.current
    if current and current.type == CRASH:
        if _feed_dump(stream, current, text):
            return None
        current = stream.current = None
    if _CRASH.match(text):
        stream.current, stream.in_other_thread = Raised(CRASH, message=[line]), False
        return stream.current
    in_frames = current is not None and not current.message
    if link := _CHAIN.search(text):
        stream.chained, stream.direct = True, "direct" in link[0]
    elif _IGNORED.search(text):
        stream.current, stream.ignoring = None, True
    elif (frame := _FRAME.search(text)) or _HEADER in text:
        is_new = not (current and in_frames and frame)
        raised = _begin(stream) if is_new or current is None else current
        _add_to_trace(raised, line)
        if frame:
            raised.frames.append(_as_frame(frame))
            del raised.frames[:-MAX_TRACEBACK_LINES]
        margin = text[: frame.start() - 2 if frame and frame.start() > 2 else 0]
        stream.margin = _shape(margin if margin.strip() else "")
        return raised if is_new else None
    else:
        return _feed_text(stream, line, in_frames)
    return None


def _as_frame(found: re.Match[str]) -> Frame:
    path = re.sub(r"\\+", "/", found["path"] or found["short"] or found["input"])
    function = found["function"] or found["name"] or found["defined"] or ""
    if _CELL.match(path) and function in ("", "<cell"):
        function = "<module>"
    return Frame(path, function.rpartition(".")[2], int(found["line"] or found["row"] or 0))


def _feed_dump(stream: _Stream, crash: Raised, text: str) -> bool:
    """A dump lists every thread, innermost frame first. False for a line that is no part of it."""
    if thread := _THREAD.match(text):
        stream.in_other_thread = bool(thread["other"])
    elif frame := _FRAME.search(text):
        if not stream.in_other_thread and len(crash.frames) < MAX_TRACEBACK_LINES:
            crash.frames.insert(0, _as_frame(frame))
    else:
        return text.strip() == "..."
    return True


def _feed_text(stream: _Stream, line: Line, in_frames: bool) -> Raised | None:
    if stream.margin and _shape(line.text[: len(stream.margin)]) == stream.margin:
        line = line._replace(text=line.text[len(stream.margin) :])
    current = stream.current
    if current and len(current.message) == 1 and _introduces(current.message[0], current.type):
        current.message.append(line)
        return None
    if named := _EXCEPTION.match(line.text) or (in_frames and _ANY_TYPE.match(line.text)):
        raised = current if current and in_frames else _begin(stream)
        raised.type = named["type"]
        if not in_frames and stream.assertion and raised.type == "AssertionError":
            raised.trace.append(stream.assertion)
        raised.message.append(line)
        return None if in_frames else raised
    if current and in_frames:
        current.shortened |= bool(_LEFT_OUT.fullmatch(line.text))
        follows_frame = _FRAME.search(current.trace[-1].text)
        if pointed := _POINTED_AT.match(line.text):
            _quote(current, pointed[1])
        elif follows_frame and follows_frame["path"]:
            _quote(current, line.text)
        if line.text[:1].isspace() or follows_frame or pointed:
            _add_to_trace(current, line)
    elif current and len(current.message) < MAX_MESSAGE_LINES and line.level == current.message[0].level:
        current.message.append(line)
    return None


def _begin(stream: _Stream) -> Raised:
    earlier = stream.current if stream.chained else None
    ignored = stream.ignoring or bool(earlier and earlier.ignored)
    stream.current = Raised(earlier=earlier, direct=stream.direct, ignored=ignored)
    stream.chained = stream.ignoring = False
    return stream.current


def _add_to_trace(raised: Raised, line: Line) -> None:
    raised.trace.append(line)
    del raised.trace[1:-MAX_TRACEBACK_LINES]


def _quote(raised: Raised, source: str) -> None:
    if raised.frames:
        raised.frames[-1] = replace(raised.frames[-1], source=source.strip().removeprefix("|").strip())


def _shape(prefix: str) -> str:
    return re.sub(r"\d", "0", prefix)


def _is_structure(text: str) -> bool:
    return _HEADER in text or bool(_FRAME.search(text))


def _introduces(line: Line, exception_type: str) -> bool:
    """Whether the message proper is on the next line."""
    return line.text.rstrip().endswith((f"{exception_type}:", " raised:", "traceback):"))
