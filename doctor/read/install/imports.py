"""Follows the import statements that run at every start of vLLM, through all packages.

Statements count at the left margin, or under an `if` that is known to hold; any other may be guarded.
Parsing thousands of files would take seconds, so a pattern finds the statements.
"""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from doctor.core.frozen import frozen
from doctor.read.install.modules import Module, Modules

# Thousands of modules that import next to nothing from other packages.
_SELF_CONTAINED = (
    "openai.types.",
    "openai.resources.",
    "anthropic.types.",
    "anthropic.resources.",
    "sympy.",
    "mpmath.",
    "numpy.",
    "scipy.",
    "networkx.",
    "setuptools.",
)

# What a module imports without an import statement.
_LOADED_BY_NAME = {
    "triton.backends": [
        f"triton.backends.{maker}.{part}" for maker in ("amd", "nvidia") for part in ("compiler", "driver")
    ],
}

_STATEMENT_START = re.compile(rb"\n(?:from|import) ")  # twice as fast to search for as the whole
# Whole runs are matched, since a choice at each character takes several times as long.
_REST_OF_LINE = rb"[^\n#;\\]*(?:\\\n[^\n#;\\]*)*"
_IN_BRACKETS = rb"\([^)#]*(?:#.*\n[^)#]*)*\)"
_STATEMENT = re.compile(
    rb"\n(?:from +(?P<module>[\w.]+) +import *(?P<names>%s|%s)|import +(?P<modules>%s))"
    % (_IN_BRACKETS, _REST_OF_LINE, _REST_OF_LINE)
)
_GUARDED_BLOCK = re.compile(rb"\nif ((?:[\w. ]|\(\))+):((?:\n    .*|\n(?=\n))+)")
# Functions that every start runs, and that import as they go.
_RUN_AT_EVERY_START = re.compile(
    rb"\n( *)def (?:_verify_quantization|build_app|_attach_router"
    rb"|register_(?:vllm_serve_|instrumentator_)?api_routers)\("
    rb"(?:[^\n]*|(?s:.*?)\n\1\)[^\n]*):((?:\n\1    .*|\n(?=\n))+)"
)
_LAZY_MODULE = re.compile(rb'\n +(\w+) = LazyLoader\("\w+", globals\(\), "([\w.]+)"\)')
_CLASS_BODY = re.compile(rb"\nclass \w.*:((?:\n    .*|\n(?=\n))+)")
_TRIPLE_QUOTE = re.compile(rb"\"\"\"|'''")
_NAME = re.compile(r"(?:^|[,(])[\s\\]*([\w.]+)", re.ASCII)
_COMMENT = re.compile(rb"#.*")
_REDIRECTS_IMPORTS = re.compile(rb"sys\.modules|meta_path|__path__|sys\.path\b")


@frozen
class Miss:
    importer: Module
    module: str
    name: str | None = None


@dataclass
class Walk:
    reached: dict[str, Module] = field(default_factory=dict)
    misses: list[Miss] = field(default_factory=list)


def walk_imports(
    modules: Modules, entries: Iterable[str], true_conditions: Collection[bytes] = (), within: tuple[str, ...] = ("",)
) -> Walk:
    """`entries` that do not exist are passed over, since they differ by release. Only modules `within` are read."""
    walk = Walk()
    queue: deque[Module] = deque()
    judged: set[tuple[str, str]] = set()
    followed: defaultdict[str, set[bytes]] = defaultdict(set)

    def reach(name: str) -> Module | None:
        if name not in walk.reached:
            if "." in name:
                reach(name.rpartition(".")[0])
            if not (module := modules.find(name)):
                return None
            walk.reached[name] = module
            if name.startswith(within) and not name.startswith(_SELF_CONTAINED):
                queue.append(module)
        return walk.reached[name]

    for entry in entries:
        reach(entry)
    while queue:
        importer = queue.popleft()
        for name in _LOADED_BY_NAME.get(importer.name, ()):
            reach(name)
        source = b"\n" + modules.read(importer.name)
        package = _top(importer.name)
        if package in ("vllm", "transformers"):
            source = _without_guards(source, true_conditions)
        if importer.name.startswith(("vllm.config", "vllm.entrypoints.")):
            source += _imports_of_every_start(source)
        imports = list(_imports(importer, source, modules.standard, followed[package]))
        if package == "vllm" and b" = LazyLoader(" in source:
            imports += _lazy_imports(source)
        for target, names in imports:
            if not (module := reach(target)):
                if absent := _surely_absent(modules, target):
                    walk.misses.append(Miss(importer, absent))
                continue
            # A package agrees with itself, and has ways to make names that no reading would follow.
            is_foreign = target.partition(".")[0] != package
            for name in names:
                if module.folders and reach(f"{target}.{name}"):
                    continue
                if is_foreign and (target, name) not in judged:
                    judged.add((target, name))
                    if not modules.may_hold(module, name):
                        walk.misses.append(Miss(importer, target, name))
    return walk


def _top(name: str) -> str:
    return name.partition(".")[0]


def _without_guards(source: bytes, true_conditions: Collection[bytes]) -> bytes:
    def unwrap(block: re.Match[bytes]) -> bytes:
        if not any(all(part in true_conditions for part in each.split(b" and ")) for each in block[1].split(b" or ")):
            return block[0]
        return _without_guards(block[2].replace(b"\n    ", b"\n"), true_conditions)

    return _GUARDED_BLOCK.sub(unwrap, source)


def _imports_of_every_start(source: bytes) -> bytes:
    """The bodies of those functions, moved to the left margin, as far as the first way out of them."""
    bodies = (body.replace(b"\n    " + indent, b"\n") for indent, body in _RUN_AT_EVERY_START.findall(source))
    return b"".join(re.split(rb"\n *return\b", body)[0] for body in bodies)


def _statements(source: bytes) -> Iterator[re.Match[bytes]]:
    position = 0
    for start in map(re.Match.start, _STATEMENT_START.finditer(source)):
        while position < start and (quote := _TRIPLE_QUOTE.search(source, position, start)):
            if (closing := source.find(quote[0], quote.end())) < 0:
                return
            position = closing + 3
        # Past the start, it is an example in a docstring.
        if position <= start and (statement := _STATEMENT.match(source, start)):
            position = statement.end()
            yield statement


def _imports(
    importer: Module, source: bytes, standard: Collection[str], followed: set[bytes]
) -> Iterator[tuple[str, list[str]]]:
    """`followed` holds the statements met in this package so far, since most recur in many of its files."""
    for statement in _statements(source):
        if statement[0] in followed:
            continue
        origin = (statement["module"] or b"").decode()
        if not origin.startswith("."):
            followed.add(statement[0])
        if _top(origin) in standard:
            continue
        listed = _COMMENT.sub(b"", statement["names"] or statement["modules"] or b"")
        names = _NAME.findall(listed.decode(errors="replace"))
        if origin:
            yield importer.absolute(origin), names
        else:
            yield from ((name, []) for name in names if _top(name) not in standard)


def _lazy_imports(source: bytes) -> Iterator[tuple[str, list[str]]]:
    """A module that vLLM means to load on first use is loaded at once where it gives the type of a class's field."""
    if b"import annotations" in source:
        return
    for alias, module in _LAZY_MODULE.findall(source):
        if names := re.findall(rb"\n    \w+: %s\.(\w+)" % alias, b"".join(_CLASS_BODY.findall(source))):
            yield module.decode(), [name.decode() for name in names]


def _surely_absent(modules: Modules, name: str) -> str | None:
    """The first part of a dotted name that is not there, unless a package above it may supply it at run time."""
    parts = name.split(".")
    above = b""
    for depth, part in enumerate(parts, 1):
        prefix = ".".join(parts[:depth])
        if not (module := modules.find(prefix)):
            # transformers 5 makes up the names of the "fast" modules that it dropped.
            is_named = part.encode() in above or (part.endswith("_fast") and b'}_fast"' in above)
            redirects = _REDIRECTS_IMPORTS.search(above) and (is_named or b"__path__" in above)
            unlisted = any(path.rpartition("/")[2] in parts for path in modules.files.unread)
            return None if redirects or unlisted else prefix
        if module.compiled or not module.folders:
            return None  # as with os.path, a plain module makes its own submodules
        above += modules.read(prefix)
    return None
