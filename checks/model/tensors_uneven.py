"""What a checkpoint seems to lack, judged only by the tensors that it has. That is a doubt, and never a proof."""

import re
from collections import Counter
from collections.abc import Iterator

from doctor.checks.model.families import AROUND_EACH_LAYER, QK_NORMS
from doctor.checks.model.tensors_missing import FUSED_IN_PAIRS, is_dense
from doctor.plugin import Config, Model, Vllm

_IN_A_LAYER = re.compile(r"[^#]*#\.(.+)")
_PROJECTIONS = ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
# With any of these, some layers have no keys or values of their own.
_SHARES_KEYS = ("kv_lora_rank", "num_kv_shared_layers", "attention_k_eq_v", "use_cla")
# A layer with the first has one of the others too.
_NORMS_BESIDE = {
    "post_attention_layernorm": ("input_layernorm", "post_feedforward_layernorm"),
    "post_feedforward_layernorm": ("post_attention_layernorm",),
    "pre_feedforward_layernorm": ("input_layernorm",),
    QK_NORMS[0]: (QK_NORMS[1],),
    QK_NORMS[1]: (QK_NORMS[0],),
}

Counts = Counter[str]  # of the layers that have each tensor, by its name within a layer


def probably_missing(model: Model, text_config: Config, vllm: Vllm, *, is_plain: bool) -> list[str]:
    """Only those whose absence this release would notice. Unless `is_plain`, layers may be stored in different ways."""
    if "Moe" in str(text_config.get("architectures")) and is_dense(model, text_config):
        return ["the experts"]
    counts = _counts(model)
    lacking = [*_norms(model, counts, text_config)]
    if is_plain:
        lacking += _odd_ones_out(model, counts, text_config, vllm)
    if is_plain and vllm.does("notices-absent-parts-of-fused-layers"):
        lacking += _parts_of_fused_layers(counts, text_config)
    return list(dict.fromkeys(lacking))


def _counts(model: Model) -> Counts:
    counts: Counts = Counter()
    for each in model.outline:
        if found := _IN_A_LAYER.fullmatch(each.name):
            counts[found[1]] += each.layers
    return counts


def _norms(model: Model, counts: Counts, text_config: Config) -> Iterator[str]:
    layers, most = text_config.get("num_hidden_layers"), max(each.layers for each in model.outline)
    for name in (f"{norm}.weight" for norm in AROUND_EACH_LAYER):
        if isinstance(layers, int) and 0 < counts[name] < min(layers, most):
            yield name
    for first, others in _NORMS_BESIDE.items():
        if sum(counts[f"{other}.weight"] for other in others) < counts[f"{first}.weight"]:
            yield f"{others[0]}.weight"
    vectors = [each.name for each in model.outline if len(each.shape) == 1 and each.name.endswith(".weight")]
    # Without that setting, OPT has none.
    if vectors and all("#" in name for name in vectors) and text_config.get("do_layer_norm_before", True):
        yield "the final norm"


def _odd_ones_out(model: Model, counts: Counts, text_config: Config, vllm: Vllm) -> Iterator[str]:
    """Where layers are of several kinds, each kind has several tensors of its own, and so they share a count."""
    if str(text_config.get("model_type")).startswith("modernbert"):  # its first layer has one norm less
        return
    matrices = tuple(each.name for each in model.outline if len(each.shape) > 1)
    alike, most = Counter(counts.values()), max(counts.values(), default=0)
    for name in (name for name in counts if not name.endswith("_scale")):  # Zaya's first router has none
        weight = f"#.{name.rpartition('.')[0]}.weight"
        is_linear = any(each.endswith((f"#.{name}", weight)) for each in matrices)
        if (
            counts[name] < most
            and alike[counts[name]] == 1
            and (not is_linear or vllm.does("notices-absent-linear-layers"))
        ):
            yield name


def _parts_of_fused_layers(counts: Counts, text_config: Config) -> Iterator[str]:
    has_own_keys = not any(text_config.get(key) for key in _SHARES_KEYS)
    groups: list[tuple[str, ...]] = [*FUSED_IN_PAIRS, _PROJECTIONS] if has_own_keys else [*FUSED_IN_PAIRS]
    for block in (name.removesuffix("down_proj.weight") for name in counts if name.endswith("down_proj.weight")):
        if counts[f"{block}gate_proj.weight"] or text_config.get("hidden_act") == "silu":  # other MLPs may have no gate
            groups.append((f"{block}gate_proj", f"{block}up_proj"))
    for group in groups:
        for kind in ("weight", "bias"):
            names = [f"{part}.{kind}" for part in group]
            yield from (name for name in names if counts[name] < max(counts[each] for each in names))
