"""The install and the model that a log names are read where this machine has them."""

import pytest
from stand_ins.checkpoint import write_checkpoint

from doctor.explain import explain_text
from doctor.situation import Situation
from doctor.situation.environment import Environment
from doctor.situation.vllm import Vllm

LEAD = "INFO 01-01 00:00:00 [utils.py:1] "


@pytest.fixture
def explain(doctor, tmp_path):
    def run(text):
        (log := tmp_path / "vllm.log").write_text(text)
        return doctor("explain", "--format", "json", log)

    return run


def failed_import(site, version="0.9.1"):
    frame = f'  File "{site}/vllm/entrypoints/cli/main.py", line 1, in <module>'
    error = "ModuleNotFoundError: No module named 'msgspec'"
    return f"{LEAD}vLLM API server version {version}\nTraceback (most recent call last):\n{frame}\n{error}\n"


@pytest.fixture
def without_msgspec(install):
    for path in install.site.glob("msgspec*"):
        path.rename(install.root / path.name)
    return install


def test_the_fix_is_for_the_install_that_the_traceback_names(explain, without_msgspec):
    fix = explain(failed_import(without_msgspec.site)).top["fixes"][0]
    assert str(without_msgspec.root) in fix["command"]
    assert "msgspec" in fix["command"]


def test_another_release_at_the_same_path_is_not_used(explain, without_msgspec):
    outcome = explain(failed_import(without_msgspec.site, "0.10.0"))
    assert outcome.top["id"] == "dependency-missing"
    assert str(without_msgspec.root) not in str(outcome.top["fixes"])


def test_nothing_of_that_install_is_run(explain, without_msgspec, tmp_path):
    for python in without_msgspec.root.glob("bin/python*"):
        python.unlink()
        python.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
        python.chmod(0o755)
    assert explain(failed_import(without_msgspec.site)).top["id"] == "dependency-missing"
    assert not (tmp_path / "ran").exists()


def test_the_model_folder_shows_the_key_at_fault(explain, tmp_path):
    write_checkpoint(folder := tmp_path / "model")
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"intermediate_size": ', '"intermediate_size": 1'))
    error = "RuntimeError: start (0) + length (1536) exceeds dimension size (1024)."
    log = f"{LEAD}vLLM API server version 0.35.0\n{LEAD}non-default args: { {'model': str(folder)} }\n{error}"
    assert "intermediate_size" in explain(log).top["title"]


@pytest.mark.parametrize(("installed", "is_offered"), [("5.27.1", False), ("5.20.0", True)])
def test_a_version_that_is_installed_is_not_offered(installed, is_offered):
    environment = Environment("/v/bin/python", "3.11.7", packages={"vllm": "0.36.0", "transformers": installed})
    log = "AttributeError: 'GlmConfig' object has no attribute 'mhc'"
    finding = explain_text(log, Situation(Vllm("0.36.0"), environment)).findings[0]
    assert any("transformers==5.27.1" in (fix.command or "") for fix in finding.fixes) == is_offered
    assert ("already has transformers==5.27.1" in finding.cause) != is_offered


@pytest.mark.parametrize(
    ("ending", "verdict", "top"),
    [
        ("RuntimeError: Engine core initialization failed.", "fail", "engine-failed-without-cause"),
        ('Traceback (most recent call last):\n  File "/a/vllm/b.py", line 1, in c', "fail", "traceback-cut-off"),
        (f"{LEAD}Starting to load model", "unknown", "stopped-at-weights"),
    ],
)
def test_a_log_without_its_cause_gets_what_the_checks_expect_as_a_warning(explain, tmp_path, ending, verdict, top):
    write_checkpoint(folder := tmp_path / "model")
    config = folder / "config.json"
    config.write_text(config.read_text().replace('"intermediate_size": ', '"intermediate_size": 1'))
    log = f"{LEAD}vLLM API server version 0.35.0\n{LEAD}non-default args: { {'model': str(folder)} }\n{ending}"
    answer = explain(log).json
    first, second = answer["findings"]
    assert (answer["verdict"], first["id"], second["severity"]) == (verdict, top, "warning")
    assert "intermediate_size" in second["title"]
