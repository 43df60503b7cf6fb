"""A script gets keywords, and code that no release has is said to be that."""

import pytest
from stand_ins.logs import advice, launched, top, traceback

from doctor.explain import explain_text
from doctor.read.launch.parsing import parse_launch
from doctor.situation import Situation

IN_A_SCRIPT = ("vllm/entrypoints/llm.py:__init__", "vllm/v1/engine/core.py:__init__")
WORKER = "vllm/v1/worker/gpu_worker.py:load_model"


@pytest.mark.parametrize(
    ("error", "said", "command"),
    [
        ("ValueError: Bfloat16 is only supported on GPUs with compute capability", "give dtype='half'.", None),
        ("ValueError: Prefix caching is not supported with frobs", "give enable_prefix_caching=False.", None),
        ("RuntimeError: no stream resource", "compilation_config={'cudagraph_mode': 'FULL_DECODE_ONLY'}", None),
        ("ValueError: Cannot find the config file for awq", "leave out quantization.", None),
        ("RuntimeError: Watchdog caught collective operation timeout", "reduce=True.", "export NCCL_P2P_DISABLE=1"),
    ],
)
def test_a_script_is_given_keywords_and_no_server_to_start(error, said, command):
    fix = top(launched(quantization="awq") + traceback(error, *IN_A_SCRIPT)).fixes[0]
    assert said in fix.text
    assert fix.command == command


def test_a_launch_that_was_given_keeps_its_command():
    given = Situation(launch=parse_launch(["vllm", "serve", "a/b"], None))
    error = "ValueError: Bfloat16 is only supported on GPUs with compute capability"
    fix = explain_text(traceback(error, *IN_A_SCRIPT), given).findings[0].fixes[0]
    assert fix.command == "vllm serve a/b --dtype half"


@pytest.mark.parametrize(("folder", "said"), [("/home/u/src", "git diff"), ("/v/site-packages", "the same place")])
def test_code_that_no_release_has_is_a_forks(folder, said):
    first = top(traceback("ValueError: no frob", WORKER, "vllm/v1/frobs.py:plan", folder=folder)).fixes[0].text
    assert "No known release has the failing code" in first
    assert said in first


@pytest.mark.parametrize(
    "places",
    [
        ("vllm/engine/llm_engine.py:__init__", "vllm/engine/ray_utils.py:start"),  # a release before the index
        ("vllm/frobs.py:plan",),  # another project's folder
        (WORKER, "vllm/third_party/frobs.py:plan"),
    ],
)
def test_other_unknown_files_are_no_forks(places):
    assert "No known release" not in advice(traceback("ValueError: no frob", *places))


def test_a_forks_own_flag_does_not_make_others_possible():
    log = traceback("RuntimeError: frob", "vllm/distributed/eplb/eplb_state.py:step")
    assert "--enable-eplb" in advice(launched(frob_level=2, enable_eplb=True) + log)
    assert "--enable-eplb" not in advice(launched(frob_level=2) + log)


def test_a_flag_that_vllm_logged_is_not_called_unknown():
    diagnosis = explain_text(launched(frob_level=2) + "ValueError: no frob")
    assert [finding.id for finding in diagnosis.findings] == ["unknown-error"]


def test_graphs_are_not_blamed_while_the_weights_load():
    error = "RuntimeError: CUDA error: an illegal memory access was encountered"
    assert "--enforce-eager" in top(traceback(error)).fixes[0].text
    assert "--moe-backend" in top(traceback(error, WORKER)).fixes[0].text


def test_a_decorator_that_an_error_passed_through_is_not_blamed():
    places = ("vllm/v1/worker/gpu/eplb_utils.py:wrapper", "vllm/v1/worker/gpu/model_runner.py:sample_tokens")
    assert "--enable-eplb" not in advice(traceback("RuntimeError: frob", *places))


def test_a_plugin_in_a_checkout_owns_its_frames():
    log = traceback("RuntimeError: frob", "tpu_inference/tpu_inference/runner.py:load", folder="/workspace")
    assert "belongs to the plugin tpu-inference" in advice(log)


def test_an_error_in_a_projects_own_code_is_not_put_down_to_vllm():
    log = traceback("NotImplementedError: frob", "train.py:main", "rewards.py:score", folder="/home/u/project")
    assert "another program" in top(log).cause
    assert "Upgrade vLLM" in advice(log.replace("    call()\n", "    ...\n", 1))


def test_a_slip_in_a_projects_code_for_vllm_is_not_called_vllms_bug():
    error = "AttributeError: type object 'Frob' has no attribute 'knob'"
    said = advice(traceback(error, "bin/vllm:<module>", "ocr/modeling_ocr_vllm.py:patch", folder="/opt"))
    assert "is not part of it" in said
    assert "a bug of its own" not in said


def in_a_cell(cell, error, between=""):
    return f"Error    Traceback (most recent call last)\n{cell}\n----> 2 llm = LLM(cfg['model'])\n{between}\n{error}"


@pytest.mark.parametrize(
    "cell",
    [
        "Cell In[3], line 2",
        "Input In [3], in <cell line: 2>()",
        "<ipython-input-5-9f2c1a> in <cell line: 2>()",
        "/tmp/ipykernel_23/1234.py in <cell line: 0>()",
    ],
)
def test_a_cells_own_slip_is_not_blamed_on_vllm(cell):
    finding = top(in_a_cell(cell, "KeyError: 'model'"))
    assert "another program than vLLM" in finding.cause
    assert not finding.fixes


@pytest.mark.parametrize("gap", ["...", "14 frames", "    […]"])
def test_frames_that_were_left_out_may_be_vllms(gap):
    assert "another program" not in top(in_a_cell("Cell In[3], line 2", "KeyError: 'model'", gap)).cause


def test_a_program_that_runs_out_of_memory_by_itself_is_told_so():
    error = "torch.OutOfMemoryError: CUDA out of memory."
    assert top(traceback(error, "train.py:<module>", "torch/autograd/graph.py:run")).id == "program-out-of-memory"
    assert top(traceback(error, "train.py:<module>", WORKER)).id == "weights-do-not-fit"
    assert top(traceback(error, "torch/autograd/graph.py:run")).id == "out-of-memory"


def test_a_programs_own_use_of_transformers_gets_no_vllm_command():
    error = "ValueError: Please pass the argument `trust_remote_code=True` to allow custom code to be run."
    own = top(traceback(error, "eval.py:<module>", "transformers/dynamic_module_utils.py:resolve"))
    assert "never enters vLLM" in own.cause
    assert not any(fix.command for fix in own.fixes)
    assert "vllm serve" in advice(traceback(error, "eval.py:<module>", WORKER))


def test_frames_with_windows_paths_are_vllms_too():
    log = traceback("ValueError: no frob", "vllm/v1/spec_decode/eagle.py:propose", folder="C:/env/Lib/site-packages")
    assert advice(log.replace("/", "\\")) == advice(log)
    assert "speculative decoding" in advice(log)


@pytest.mark.parametrize(
    ("error", "issue"),
    [
        ("RuntimeError: the server gave up", "engine-failed-without-cause"),
        ("ModuleNotFoundError: No module named 'matplotlib'", "engine-failed-without-cause"),
        ("RuntimeError: its log ends: No available memory for the cache blocks", "no-room-for-kv-cache"),
    ],
)
def test_a_launchers_error_after_vllms_counts_only_if_it_quotes_the_cause(error, issue):
    failed = traceback("RuntimeError: Engine core initialization failed.", "vllm/entrypoints/cli/main.py:main")
    assert top(failed + traceback(error, "launch.py:<module>", folder="/home/me")).id == issue


def test_another_module_that_python_runs_is_another_program():
    run = ("runpy.py:_run_module_as_main", "runpy.py:_run_code")
    assert "another program" in top(traceback("EOFError: no frob", *run, "pip/__main__.py:<module>")).cause
    assert "another program" not in top(traceback("EOFError: no frob", *run, "vllm/__main__.py:<module>")).cause


@pytest.mark.parametrize(("name", "place"), [("LLM", "the call of LLM"), ("VLLM", "LangChain's vllm_kwargs")])
def test_a_call_that_was_pasted_with_the_error_shows_a_script(name, place):
    error = "ValueError: Bfloat16 is only supported on GPUs with compute capability"
    assert f"In {place}, give dtype='half'." in top(f"llm = {name}(model='a/b')\n{error}").fixes[0].text
