"""Values for a known issue that come from which releases have the name that its pattern captured."""

from collections.abc import Iterator, Mapping

from packaging.version import Version

from doctor.knowledge.release_facts import nearest_release, releases_with, versions
from doctor.predict.kernels.support import PLUGINS
from doctor.situation import Situation
from doctor.situation.launch import flag_name

_HISTORIES = (
    ("architecture", "architectures"),
    ("flag", "flags"),
    ("method", "quantization"),
    ("parser", "tool_parsers"),
    ("parser", "reasoning_parsers"),
)
_Pairs = Iterator[tuple[str, object]]


def history_of(captured: Mapping[str, str], situation: Situation) -> _Pairs:
    """The release that added what the log's own release did not know."""
    for name, section in _HISTORIES:
        if name in captured and (releases := releases_with(section, captured[name])):
            current = situation.vllm.version if situation.vllm else versions()[0]
            # Without the log's release, a name that was later removed may be too old, not too new.
            if Version(releases[0]) > Version(current) and (situation.vllm or releases[-1] == versions()[-1]):
                yield from (("added", releases[0]), ("added_in", releases[0]))
    if "architecture" in captured:
        yield from _architecture_history(captured["architecture"])
    if argument := captured.get("argument"):
        yield "server_flag", argument if _is_only_the_servers(argument) else None
    if "model_type" in captured:
        yield from _model_type_history(captured["model_type"], situation)
    if "flag" in captured:
        from doctor.knowledge.successors import successors

        yield "note", successors().get(captured["flag"].replace("_", "-"), {}).get("note")
    yield "plugin", PLUGINS.get(captured.get("method", ""))


def _architecture_history(name: str) -> _Pairs:
    having = releases_with("architectures", name)
    if having == versions():
        yield from (("had_since", having[0]), ("always_had", name))
    elif not having:
        yield "never_in", None if "Classification" in name else f"{versions()[0]} to {versions()[-1]}"
        headed = f"{name.removesuffix('Model')}ForCausalLM"
        yield "with_head", headed if releases_with("architectures", headed) else None


def _model_type_history(model_type: str, situation: Situation) -> _Pairs:
    if in_transformers := releases_with("transformers_model_types", model_type):
        yield "transformers_needed", nearest_release(in_transformers[0]).resolved.get("transformers")
    loading = sorted({*in_transformers, *releases_with("bundled_model_types", model_type)}, key=Version)
    current = situation.vllm.version if situation.vllm else versions()[0]
    if loading and loading[-1] == versions()[-1] and Version(loading[0]) > Version(current):
        yield "added_in", loading[0]
    yield "unknown_until", None if loading else versions()[-1]


def _is_only_the_servers(argument: str) -> bool:
    from doctor.knowledge.source_names import releases_having

    name = argument.replace("-", "_")
    is_the_engines = any(releases_having(owner, name) for owner in ("EngineArgs", "AsyncEngineArgs"))
    return not is_the_engines and bool(releases_with("flags", flag_name(name)))
