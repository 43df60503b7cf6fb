"""What only a whole log shows: dumps of the stack, errors that were survived, and starts that end without one."""

import itertools

import pytest

from doctor.explain import explain_text

SITE = "/venv/lib/python3.12/site-packages"
INFO = "INFO 01-01 00:00:00 [x.py:1] "
ENGINE = f"{INFO}Initializing a V1 LLM engine (v0.20.0) with config: model='a/b'\n"
LOADING = f"{ENGINE}{INFO}Starting to load model a/b...\n"
WRAPPER = "RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}\n"
TOO_LONG = "ValueError: User-specified max_model_len (9000) is greater than the derived max_model_len (n=2048"


def traceback(places, error, lead=""):
    frames = (
        f'  File "{SITE}/{path}", line 1, in {function}' for path, function in (each.split(":") for each in places)
    )
    return "".join(f"{lead}{line}\n" for line in ("Traceback (most recent call last):", *frames, error))


def dump(*places):
    return "".join(
        f'  File "{SITE}/{path}", line 1 in {function}\n' for path, function in (each.split(":") for each in places)
    )


def test_the_crashed_thread_of_a_dump_chooses_the_workaround():
    log = (
        "Fatal Python error: Segmentation fault\n\nThread 0x1 (most recent call first):\n"
        + dump("vllm/v1/spec_decode/eagle.py:propose")
        + "\nCurrent thread 0x2 (most recent call first):\n"
        + dump("deep_gemm/jit.py:build", "vllm/v1/worker/gpu_worker.py:compile_or_warm_up_model")
    )
    diagnosis = explain_text(log)
    assert diagnosis.extra["log"]["stage"] == "warm-up"
    assert "is in deep-gemm" in diagnosis.findings[0].cause
    assert diagnosis.findings[0].fixes[0].command == "export VLLM_USE_DEEP_GEMM=0"


def test_the_last_words_of_native_code_get_the_frames_of_the_dump():
    log = (
        "terminate called after throwing an instance of 'zork'\nFatal Python error: Aborted\n\n"
        "Stack (most recent call first):\n" + dump("flashinfer/sampling.py:top_k")
    )
    finding = explain_text(log).findings[0]
    assert finding.evidence[0].line == 1
    assert finding.fixes[0].command == "export VLLM_USE_FLASHINFER_SAMPLER=0"


def test_a_kill_by_vllm_itself_is_not_blamed_on_the_host():
    log = "ERROR 01-01 00:00:00 [core.py:1] EngineCore hit an exception: Traceback (most recent call last):\nKilled"
    assert explain_text(log).findings[0].category == "inconclusive"
    assert explain_text(f"{LOADING}Killed").findings[0].id == "killed"


@pytest.mark.parametrize(
    ("catcher", "lead"),
    [
        ("../threading.py:_bootstrap_inner", ""),
        ("vllm/model_executor/models/registry.py:_save_modelinfo_to_cache", "ERROR 01-01 00:00:00 [registry.py:1] "),
    ],
)
def test_an_error_that_was_caught_gives_way_to_the_fatal_one(catcher, lead):
    caught = traceback([catcher], "PermissionError: [Errno 13] Permission denied: '/.config'", lead)
    fatal = traceback(["vllm/entrypoints/cli/main.py:<module>"], TOO_LONG)
    assert explain_text(caught + fatal).findings[0].id == "context-too-long"
    assert explain_text(caught + WRAPPER).findings[0].category == "system"


def test_a_warning_of_another_package_does_not_explain_a_missing_op():
    missing = "libx.so: cannot open shared object file"
    error = "AttributeError: '_OpNamespace' '_C' object has no attribute 'rms_norm'"
    bystander = f"{SITE}/oneccl/__init__.py:25: UserWarning: Cannot load CCL due to {missing}"
    own = f"WARNING 01-01 00:00:00 [_custom_ops.py:1] Failed to import from vllm._C with ImportError('{missing}')"
    assert explain_text(f"{bystander}\n{error}").findings[0].id == "op-missing"
    assert explain_text(f"{own}\n{error}").findings[0].id == "library-missing"


def test_a_bar_that_is_drawn_below_a_crash_is_no_sign_of_health():
    crash = traceback(["vllm/entrypoints/llm.py:generate"], "RuntimeError: PassManager::run failed")
    assert explain_text(f"{crash}Processed prompts:   0%|   | 0/4").verdict == "fail"
    assert explain_text(f"{crash}Processed prompts:   0%|   | 0/4\nProcessed prompts: 100%|###| 4/4").verdict == "ok"


def test_an_engine_whose_lines_end_in_no_error_died_of_a_signal():
    assert explain_text(LOADING + WRAPPER).findings[0].id == "engine-died-silently"
    assert explain_text(WRAPPER).findings[0].id == "engine-failed-without-cause"
    exited = WRAPPER.replace("{}", "{'EngineCore': 1}")
    assert explain_text(LOADING + exited).findings[0].id == "engine-failed-without-cause"


def test_an_interrupted_start_says_where_it_waited():
    log = f"{ENGINE}{INFO}vLLM is using nccl==2.28.9\nKeyboardInterrupt"
    assert [finding.id for finding in explain_text(log).findings] == ["start-interrupted", "stopped-at-distributed"]


def test_a_logged_list_is_given_again_as_json_where_the_flag_takes_that():
    arguments = "{'model': 'a/b', 'allowed_origins': ['a', 'b'], 'served_model_name': ['x', 'y']}"
    diagnosis = explain_text(f"{INFO}non-default args: {arguments}\n{ENGINE}{TOO_LONG}")
    assert diagnosis.extra["log"]["command"].endswith("""--allowed-origins '["a", "b"]' --served-model-name x y""")
    assert len(diagnosis.findings) == 1


def test_a_start_that_ends_before_any_stage_is_pointed_to_its_exit_status():
    assert "exit status" in explain_text(f"{INFO}Automatically detected platform cpu.").summary
    assert "exit status" not in explain_text("hello").summary


def test_an_interrupt_is_not_hidden_by_the_servers_report_of_it():
    assert explain_text(f"{LOADING}KeyboardInterrupt\n{WRAPPER}").findings[0].id == "start-interrupted"


def test_a_harmless_line_that_is_pasted_alone_is_said_to_be():
    diagnosis = explain_text("Error retrieving safetensors: Repo id must be in the form 'a', retrying 1 of 2")
    assert diagnosis.verdict == "unknown"
    assert "Line 1 does not stop vLLM" in diagnosis.summary


def test_no_stage_is_named_where_the_top_of_the_traceback_was_left_out():
    whole = traceback(["torch/utils/_device.py:empty"], "RuntimeError: zork")
    assert "while loading the weights" in explain_text(LOADING + whole).summary
    assert "It failed" not in explain_text(LOADING + whole.partition("\n")[2]).summary


def test_a_request_for_access_that_was_rejected_is_not_asked_for_again():
    log = "OSError: Cannot access gated repo\nYour request to access model a/b has been rejected by the repo's authors."
    texts = [fix.text for fix in explain_text(log).findings[0].fixes]
    assert "rejected" in texts[0]
    assert not any("Request access" in text for text in texts)


def test_a_warning_that_the_log_outlives_is_no_failure():
    warning = "WARNING 01-01 00:00:00 [x.py:1] Failed to import from vllm._C: No module named 'vllm._C'\n"
    assert explain_text(warning).verdict == "fail"
    diagnosis = explain_text(warning + "".join(f"request {number} done\n" for number in range(30)))
    assert diagnosis.verdict == "unknown"
    assert [(each.id, each.severity) for each in diagnosis.findings] == [("vllm-extension-missing", "warning")]


def test_the_frames_of_a_native_exception_are_not_its_message():
    log = (
        "  what():  CUDA error: an illegal memory access was encountered\n"
        "Exception raised from ~AllocationRef at /pytorch/c10d/CUDASymmetricMemory.cu:51 (most recent call first):\n"
        "frame #0: c10d::CUDASymmetricMemoryAllocator::free(void*) + 0x1\n"
    )
    assert explain_text(log).findings[0].id == "illegal-memory-access"


@pytest.mark.parametrize("known", [WRAPPER, "KeyError: '/psm_1'\n", "RuntimeError: Connection closed by peer\n"])
def test_a_known_line_stays_known_on_many_ranks(known):
    ranks = (traceback([f"a/b.py:rank{number}"], known.strip()) for number in range(64))
    last = traceback(["vllm/v1/engine/core.py:run"], "RuntimeError: no frob")
    assert explain_text("".join(ranks) + last).findings[0].title == "RuntimeError: no frob"


@pytest.mark.parametrize("output", ["step:4 - response_length/mean:412.0", "Prompt: 'a', Generated text: 'b'"])
def test_a_callers_output_shows_that_the_engine_came_up(output):
    assert explain_text(f"{LOADING}{output}\n").verdict == "ok"
    assert explain_text(f"{output}\n").verdict == "unknown"
    assert explain_text(f"{LOADING}{traceback(['vllm/a.py:b'], TOO_LONG)}{output}\n").verdict == "fail"


def test_a_running_server_that_writes_to_the_same_log_does_not_hide_a_failed_launch():
    crash = traceback(["../../../bin/vllm:<module>"], "RuntimeError: Failed to infer device type")
    serving = f"{INFO}Engine 000: Avg prompt throughput: 0.0 tokens/s\n"
    assert explain_text(crash + serving * 500).findings[0].id == "no-gpu-found"
    assert explain_text(f"{crash}INFO:     Application startup complete.\n{serving}").verdict == "ok"


def test_a_log_that_goes_on_with_other_work_is_not_said_to_stop():
    words = ("".join(letters) for letters in itertools.product("abcde", repeat=4))
    assert explain_text(ENGINE + "".join(f"{word}\n" for word in words)).findings == ()
    waiting = "".join(f"waiting for {seconds} seconds\n" for seconds in range(625))
    assert explain_text(ENGINE + waiting).findings[0].id == "stopped-at-engine"


def test_a_notebook_is_told_how_to_see_the_engines_error():
    log = f'Traceback (most recent call last):\n  File "/tmp/ipykernel_1/2.py", line 1, in <module>\n{WRAPPER}'
    assert "VLLM_ENABLE_V1_MULTIPROCESSING=0" in explain_text(log).findings[0].fixes[0].text


def test_workers_that_are_ended_after_the_start_are_no_failure():
    ended = "ERROR 01-01 00:00:00 [utils.py:1] Worker VllmWorkerProcess pid 7 died, exit code: -15\n"
    diagnosis = explain_text(f"{LOADING}{INFO}Graph capturing finished in 21 secs\n{ended}")
    assert (diagnosis.verdict, diagnosis.findings) == ("unknown", ())
    assert explain_text(LOADING + ended).verdict == "fail"


@pytest.mark.parametrize(
    "places", [["runpy.py:_run_module_as_main", "rag.py:main"], ["vllm/a.py:<module>", "torch/_inductor/b.py:<module>"]]
)
def test_no_stage_is_claimed_for_a_programs_own_error_or_an_import(places):
    lead = LOADING if "rag.py:main" in places else ""
    assert "It failed" not in explain_text(lead + traceback(places, "NameError: name 'a' is not defined")).summary


def test_a_script_that_dies_in_generating_is_said_to_have_come_up():
    crash = traceback(["a.py:<module>", "vllm/entrypoints/llm.py:generate"], "RuntimeError: frob")
    assert "came later" in explain_text(f"{LOADING}Processed prompts:  40%|\n{crash}").summary


@pytest.mark.parametrize(("is_last", "issue"), [(True, "rendezvous-timed-out"), (False, "stopped-at-weights")])
def test_a_start_that_keeps_retrying_waits_for_that(is_last, issue):
    retry = "[W1028 11:51:00.5 TCPStore.cpp:347] TCP client failed to connect/validate to host 10.0.0.1:1 - retrying\n"
    diagnosis = explain_text(LOADING + retry if is_last else retry + LOADING)
    assert (diagnosis.verdict, [finding.id for finding in diagnosis.findings]) == ("unknown", [issue])
