"""A message that says what to set gets that as a command."""

import pytest

from doctor.core.edits import Install
from doctor.explain import explain_text
from doctor.explain.case import Case
from doctor.explain.requirements import fix_by_requirement
from doctor.explain.sites import Origin
from doctor.knowledge.source_index import Site
from doctor.read.logs.attempts import Attempt
from doctor.situation import Situation

LEAD = "INFO 01-01 00:00:00 [utils.py:1] "
START = (
    f"{LEAD}vLLM API server version 0.36.0\n{LEAD}non-default args: {{'model': 'a/b', 'enable_log_requests': True}}\n"
)


def commands(error):
    fixes = explain_text(START + error).findings[0].fixes
    return [fix.command for fix in fixes if fix.text.startswith("As the message says")]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Use --enforce-eager.", ["--enable-log-requests --enforce-eager"]),
        ("One fix is to set disable_sliding_window=True", ["--enable-log-requests --disable-sliding-window"]),
        ("Set `enable_prefix_caching=False`.", ["--enable-log-requests --no-enable-prefix-caching"]),
        ("It requires kv_cache_dtype=fp8.", ["--enable-log-requests --kv-cache-dtype fp8"]),
        ("It requires `--enable-prefix-caching` to be disabled.", ["--enable-log-requests --no-enable-prefix-caching"]),
        (
            "It requires PP=1 and needs enable_sleep_mode.",
            ["--enable-log-requests --pipeline-parallel-size 1 --enable-sleep-mode"],
        ),
        ("Chunked prefill is required for it.", ["--enable-log-requests --enable-chunked-prefill"]),
        ("Set --max-num-seqs to at most 12.", ["--enable-log-requests --max-num-seqs 12"]),
        ("Remove --enable-log-requests and set --block-size to 32.", ["--block-size 32"]),
        (
            "Please do not specify `--enable-log-requests`, or use --enforce-eager.",
            ["", "--enable-log-requests --enforce-eager"],
        ),
    ],
)
def test_each_alternative_is_one_command(words, expected):
    assert commands(f"ValueError: Frobbing failed. {words}") == [
        f"vllm serve a/b {flags}".strip() for flags in expected
    ]


def test_a_variable_is_set():
    assert "VLLM_USE_DEEP_GEMM=0" in commands("ValueError: Frobbing failed; set VLLM_USE_DEEP_GEMM=0 to go on.")[0]


@pytest.mark.parametrize(
    "words",
    [
        "It does not use --enforce-eager.",
        "Set --max-num-seqs appropriately.",
        "It does not require --enforce-eager.",
        "It requires data_parallel_size > 1.",
        "It requires --trust-remote-code.",
        "Use --frob-harder.",
        "Remove --enable-eplb.",
        "Pass --trust-remote-code.",
        "Set VLLM_ALLOW_INSECURE_SERIALIZATION=1.",
        "Set VLLM_LOGGING_LEVEL=DEBUG to see why.",
    ],
)
def test_no_command_comes_of_other_mentions(words):
    assert commands(f"ValueError: Frobbing failed. {words}") == []


def test_a_known_issue_gives_way_to_its_message():
    error = "ValueError: bfloat16 KV cache is not supported on T4. Re-run with --kv-cache-dtype float16."
    finding = explain_text(START + error).findings[0]
    assert finding.id == "kv-cache-dtype-unsupported"
    assert finding.fixes[0].command.endswith("--kv-cache-dtype float16")


def test_a_variable_of_an_older_release_is_set_where_the_log_names_none():
    error = "ValueError: Frobbing failed. Please use VLLM_FLASHINFER_MOE_BACKEND=latency instead."
    assert explain_text(error).findings[0].fixes[0].command == "export VLLM_FLASHINFER_MOE_BACKEND=latency"
    assert commands(error) == []


def test_what_a_message_only_suggests_trying_comes_after_the_known_fix():
    error = "ValueError: Model architectures ['FrobLM'] are not supported for now. Try setting --enforce-eager."
    first, second, *_ = explain_text(START + error).findings[0].fixes
    assert "upgrade vLLM" in first.text
    assert second.command.endswith("--enforce-eager")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Please try cudagraph_mode=PIECEWISE.", ["""--compilation-config '{"cudagraph_mode": "PIECEWISE"}'"""]),
        ("Set use_async=False.", ["""--eplb-config '{"use_async": false}'"""]),
        ("It requires --max-num-seqs <= 16", ["--max-num-seqs 16"]),
        ("It requires --max-num-seqs >= 1 + the drafts", []),
        ("Set frob_level=3.", []),
    ],
)
def test_a_key_of_a_flags_json_or_a_limit_is_a_command_too(words, expected):
    assert commands(f"ValueError: Frobbing failed. {words}") == [
        f"vllm serve a/b --enable-log-requests {flags}" for flags in expected
    ]


@pytest.mark.parametrize(
    ("error", "requirement"),
    [
        ("ValueError: Please use torchao version >= 0.15.0 to load torchao safetensors checkpoint", "torchao>=0.15.0"),
        (
            "ImportError: Using vLLM with ModelScope needs modelscope>=1.18.1, please install by `pip install"
            " modelscope -U`",
            "modelscope>=1.18.1",
        ),
        (
            "ImportError: Arctic Inference is required for suffix decoding. Install via `pip install"
            " arctic-inference==0.1.1`.",
            "arctic-inference==0.1.1",
        ),
    ],
)
def test_a_package_that_vllm_asks_for_is_installed(error, requirement):
    assert explain_text(error).findings[0].fixes[0].edits == (Install((requirement,)),)


@pytest.mark.parametrize(
    "error",
    [
        "ImportError: Frobbing needs a package. Run `pip install frob`.",
        "ImportError: Arctic Inference is required for suffix decoding. Install via `pip install frob==0.1.1`.",
        "AssertionError: NCCL version 2.27.3 or higher is required for NCCL symmetric memory",
    ],
)
def test_no_package_is_installed_on_the_word_of_a_log(error):
    edits = [edit for fix in explain_text(error).findings[0].fixes for edit in fix.edits]
    assert not any(isinstance(edit, Install) for edit in edits)


def test_half_a_name_from_the_index_is_not_installed():
    cut_short = Origin("a.py", Site("f", "ImportError", "Run pip install flash-att", "", ()), ("0.36.0",))
    case = Case(Attempt(), Situation())
    assert fix_by_requirement(cut_short, "Run pip install flash-att", case)
    assert not fix_by_requirement(cut_short, "Run pip install flash-attn", case)


def test_a_refusal_in_the_file_of_one_flag_names_that_flag():
    error = "ValueError: Invalid syntax 'a' for custom op, must be 'all', 'none', '+op' or '-op' (where 'op' is the"
    assert "--compilation-config" in explain_text(f"{error} registered op name)").findings[0].title
