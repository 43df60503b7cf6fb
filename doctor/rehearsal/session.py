"""A child of the target Python that has imported vLLM, and rehearses one launch after another."""

import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Any

from doctor.core.child import MARK, MAX_OUTPUT_BYTES
from doctor.rehearsal.result import STAGES, Result
from doctor.situation.hardware import Gpu
from doctor.situation.measured import Measured

STAGE_SECONDS = 300  # importing vLLM from a cold network disk can take minutes
_PACKAGE = "vllm_doctor_rehearsal"
# The current folder must not shadow what vLLM imports.
_START = f"import sys; sys.path[:] = [*filter(None, sys.path), sys.argv.pop()]; import {_PACKAGE}.__main__"


class Session:
    def __init__(
        self, python: str, gpu: Gpu, count: int, variables: Mapping[str, str], scratch: Path, *, is_elsewhere: bool
    ) -> None:
        """`scratch` is a new folder of its own. A launch that `is_elsewhere` is not held to this machine's tools."""
        assert gpu.capability and gpu.total_bytes
        self.count = count
        self._failure: Result | None = None
        self._unfinished = b""
        _copy_child(scratch / "code" / _PACKAGE)
        self._process = subprocess.Popen(
            [python, "-c", _START, str(scratch / "code")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=variables,
            bufsize=0,
            start_new_session=True,
        )
        major, minor = gpu.capability
        card = {"name": gpu.name, "major": major, "minor": minor, "total_bytes": gpu.total_bytes, "count": count}
        self._send({"card": card, "folder": str(scratch), "seconds": STAGE_SECONDS - 1, "is_elsewhere": is_elsewhere})

    def rehearse(self, words: Sequence[str] | None, progress: Callable[[str], None]) -> Result:
        """`words` follow `vllm serve`. With None, only the imports are rehearsed."""
        if self._failure:
            return self._failure
        self._send(words)
        facts: dict[str, Any] = {"stage": "imports", "left_out": {}}
        output = bytearray()
        announced: set[str] = set()
        for line in self._lines():
            if not line.startswith(MARK):
                output += line + b"\n"
                del output[:-MAX_OUTPUT_BYTES]
                continue
            told = json.loads(line[len(MARK) :])
            if "outcome" not in facts:  # the first rank to end decides
                facts = _merged(facts, told)
                if told.get("stage") not in (None, *announced):
                    announced.add(told["stage"])
                    progress(STAGES[told["stage"]])
            if "ended" in told:
                return _result(facts, output.decode(errors="replace"), told["ended"])
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._failure = _result(facts, output.decode(errors="replace"), self._process.returncode)
        self.close()
        return self._failure

    def close(self) -> None:
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.__exit__(None, None, None)

    def _send(self, message: object) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):  # its output says why it has ended
            self._process.stdin.write(json.dumps(message).encode() + b"\n")

    def _lines(self) -> Iterator[bytes]:
        """Until the child ends, or stays in one stage for too long."""
        assert self._process.stdout
        deadline = time.monotonic() + STAGE_SECONDS
        while select.select([self._process.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
            if time.monotonic() > deadline or not (chunk := self._process.stdout.read(1 << 16)):
                return
            *lines, self._unfinished = (self._unfinished[-MAX_OUTPUT_BYTES:] + chunk).split(b"\n")
            if any(line.startswith(MARK) for line in lines):
                deadline = time.monotonic() + STAGE_SECONDS
            yield from filter(None, lines)


def _copy_child(folder: Path) -> None:
    """The doctor may be a single file, and its own packages must stay off the target's path."""
    folder.mkdir(parents=True)
    for file in resources.files("doctor.rehearsal").joinpath("child").iterdir():
        if file.name.endswith(".py"):
            (folder / file.name).write_bytes(file.read_bytes())


def _merged(facts: dict[str, Any], told: dict[str, Any]) -> dict[str, Any]:
    merged = {**facts, **told, "left_out": {**facts["left_out"], **told.get("left_out", {})}}
    if "activation_bytes" in facts:  # each rank tells its own
        merged["activation_bytes"] = max(facts["activation_bytes"], merged["activation_bytes"])
    return merged


def _result(facts: dict[str, Any], output: str, status: int | None) -> Result:
    if "outcome" not in facts:
        how = "did not answer in time" if status is None else "ended without a word"
        if status and status < 0:
            how = f"crashed ({signal.strsignal(-status)})"
        # Once the imports are done, compiled code meets the stand-ins.
        is_proof = facts["stage"] == "imports" and status != -signal.SIGKILL
        facts |= {"outcome": "failed", "why": how} if is_proof else {"outcome": "limit", "why": f"it {how}"}
    measured = Measured(
        weights_bytes=facts.get("weights_bytes"),
        activation_bytes=facts.get("activation_bytes"),
        request_bytes=tuple((length, size) for length, size in facts.get("request_bytes", ())),
    )
    return Result(
        facts["outcome"],
        facts["stage"],
        facts.get("why", ""),
        output + facts.get("trace", facts.get("limit_trace", "")),
        facts["left_out"],
        tuple(facts.get("ranks", ())),
        measured,
    )
