"""The tensors that a checkpoint lacks, and whether vLLM notices."""

import re
from collections.abc import Iterator, Mapping

from doctor import Finding, issue
from doctor.checks.model.families import QK_NORMS, Family, is_quantized, runs_on_transformers
from doctor.plugin import Config, Facts, Launch, Model

# The layers that vLLM fuses, and the one that goes with them.
_FUSED = {
    "self_attn.o_proj": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    **{
        f"{block}.down_proj": (f"{block}.gate_proj", f"{block}.up_proj")
        for block in ("mlp", "mlp.shared_expert", "mlp.shared_experts")
    },
}
FUSED_IN_PAIRS = (
    ("linear_attn.in_proj_qkv", "linear_attn.in_proj_z"),
    ("linear_attn.in_proj_b", "linear_attn.in_proj_a"),
)
# A layer with the first has the others too.
_FUSED_LATENT = {"self_attn.q_b_proj.weight": ("self_attn.q_a_proj.weight", "self_attn.kv_a_proj_with_mqa.weight")}
_PLAIN_PARAMETERS = {
    "self_attn.kv_b_proj.weight": ("self_attn.kv_a_layernorm.weight",),
    "self_attn.q_b_proj.weight": ("self_attn.q_a_layernorm.weight",),
    "linear_attn.out_proj.weight": ("linear_attn.norm.weight", "linear_attn.A_log", "linear_attn.dt_bias"),
}
_NORMED_HEADS = {"self_attn.o_proj.weight": tuple(f"{norm}.weight" for norm in QK_NORMS)}
_ROUTER = {"mlp.experts.#.down_proj.weight": ("mlp.gate.weight",)}
_BIASED_ROUTER = {"mlp.experts.#.down_proj.weight": ("mlp.gate.weight", "mlp.gate.e_score_correction_bias")}


def missing_tensors(
    model: Model, launch: Launch, config: Config, text_config: Config, family: Family, facts: Facts, other: str | None
) -> Iterator[Finding]:
    """`other` is the architecture that goes with the config's type, where that is not the one that it names."""
    is_plain = not is_quantized(launch, config)  # only then does vLLM look for any
    whole = [*_missing_ends(model, launch, config, text_config)]
    parts: list[str] = []
    for partner, fused in _FUSED.items() if is_plain else ():
        counts = {name: _layers_with(model, name) for name in (partner, *fused)}
        if any(counts[name] for name in fused[-2:]):  # or they are stored fused, or the attention is latent
            lacking = [name for name, count in counts.items() if count < max(counts.values())]
            whole += [f"{name}.weight" for name in lacking if name == partner]
            parts += [f"{name}.weight" for name in lacking if name != partner]
    parts += _absent_beside(model, _FUSED_LATENT) if is_plain else []
    for pair in FUSED_IN_PAIRS if is_plain else ():
        most = max(_layers_with(model, name) for name in pair)
        parts += [f"{name}.weight" for name in pair if _layers_with(model, name) < most]
    norms = [*_missing_norms(model, family), *_absent_beside(model, _PLAIN_PARAMETERS)]
    if "linear attention" in family.blocks or (family.model_type == "glm4_moe" and text_config.get("use_qk_norm")):
        norms += _absent_beside(model, _NORMED_HEADS)
    is_biased = family.model_type == "glm4_moe" or text_config.get("topk_method") == "noaux_tc"
    has_plain_router = family.model_type == "glm4_moe" and facts.vllm.does("keeps-glm-routers-plain")
    has_plain_router |= family.model_type == "qwen2_moe" and runs_on_transformers(config, launch, facts)
    notices_linear = facts.vllm.does("notices-absent-linear-layers")
    kinds = (
        (["the experts"] if other and "experts" in family.blocks and is_dense(model, text_config) else [], True),
        (norms, True),
        (["the vision encoder"] if _lacks_its_encoder(model, launch, config) else [], True),
        (parts, facts.vllm.does("notices-absent-parts-of-fused-layers")),
        (whole, notices_linear),
        (_absent_beside(model, _BIASED_ROUTER if is_biased else _ROUTER), notices_linear or has_plain_router),
    )
    for names, is_noticed in sorted(kinds, key=lambda kind: not kind[1]):
        if names:
            yield issue(
                "weights-not-initialized" if is_noticed and is_plain else "weights-load-wrongly",
                missing=", ".join(names),
                encoder=names == ["the vision encoder"],
                untied=names == ["lm_head.weight"],
                architecture=other,
            )
            return


def may_pool(launch: Launch, model: Model) -> bool:
    """vLLM then leaves out the output layer, and may add a head."""
    return any(launch.get(flag) for flag in ("runner", "task", "convert")) or "modules.json" in model.side_files


def _layers_with(model: Model, module: str) -> int:
    return _count(model, f"{module}.weight")


def _count(model: Model, tensor: str) -> int:
    return sum(each.layers for each in model.stored(f"layers.#.{tensor}"))


def _absent_beside(model: Model, beside: Mapping[str, tuple[str, ...]]) -> list[str]:
    return [name for first, others in beside.items() for name in others if _count(model, name) < _count(model, first)]


def is_dense(model: Model, text_config: Config) -> bool:
    return not any("expert" in key for key in text_config) and all(group.role != "experts" for group in model.tensors)


def _missing_norms(model: Model, family: Family) -> Iterator[str]:
    counts = {norm: _layers_with(model, norm) for norm in family.norms}
    yield from (f"{norm}.weight" for norm, count in counts.items() if count < max(1, *counts.values()))
    if not any(re.search(r"(?:^|model\.)norm\.weight$", each.name) for each in model.outline):
        yield "norm.weight"


def _lacks_its_encoder(model: Model, launch: Launch, config: Config) -> bool:
    is_built = "vision_config" in config and not (
        launch.get("language_model_only") or launch.get("limit_mm_per_prompt")
    )
    return is_built and not any(group.role == "encoder" for group in model.tensors)


def _missing_ends(model: Model, launch: Launch, config: Config, text_config: Config) -> Iterator[str]:
    has_input, has_output = (any(name in each.name for each in model.outline) for name in ("embed_tokens.", "lm_head."))
    is_untied = {each.get("tie_word_embeddings") for each in (config, text_config)} - {None} == {False}
    if not has_input and (is_untied or not has_output):
        yield "embed_tokens.weight"
    if is_untied and not has_output and not may_pool(launch, model):
        yield "lm_head.weight"
