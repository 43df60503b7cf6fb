"""The rehearsals of one command, which share their children and what they fetched."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from packaging.version import Version

from doctor.core.cache_lock import cache_held
from doctor.core.errors import InputError
from doctor.core.folders import cache_folder
from doctor.read.machine.cards import parse_gpu_option
from doctor.rehearsal.command import CannotRehearseError, Command, command_to_rehearse
from doctor.rehearsal.hub_copies import copy_from_hub
from doctor.rehearsal.releases import installed_release
from doctor.rehearsal.result import Result
from doctor.rehearsal.session import Session
from doctor.rehearsal.variables import bytecode_variables, for_a_rehearsal, launch_variables
from doctor.situation import Situation
from doctor.situation.hardware import Gpu
from doctor.situation.launch import Launch
from doctor.situation.vllm import Vllm

_WHEN_NO_CARD_WILL_DO = "h100"
_USE_THE_WEIGHTS = ("repack", "profile")
_OWN_CODE = "the model may need its own code, which is never run"


class Rehearsals(ExitStack):
    def __init__(self, progress: Callable[[str], None]) -> None:
        super().__init__()
        self.progress = progress
        self._session: tuple[object, Session] | None = None  # one at a time: each holds a gigabyte
        self._copies: dict[tuple[str, str | None], Path] = {}
        self.enter_context(cache_held())
        self._scratch = Path(self.enter_context(_temporary_folder()))
        self.callback(self._close_session)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def of(self, situation: Situation, vllm: Vllm, *, quietly: bool = False) -> Result:
        """With no launch, only the imports."""
        progress = (lambda _: None) if quietly else self.progress
        launch, card = situation.launch, _card(situation)
        session = self._session_for(situation, vllm, card or parse_gpu_option(_WHEN_NO_CARD_WILL_DO)[1].gpu())
        if not launch:
            return session.rehearse(None, progress)
        try:
            command = self.command(situation, launch, vllm)
        except CannotRehearseError as error:
            imported = session.rehearse(None, progress)
            return replace(imported, outcome="limit", why=str(error)) if imported.outcome == "passed" else imported
        result = session.rehearse(command.words, progress)
        measured = replace(result.measured, settings=launch.values)
        result = replace(result, left_out={**command.left_out, **result.left_out}, measured=measured)
        if result.outcome == "failed" and result.stage != "imports" and _would_run_own_code(situation):
            return replace(result, outcome="limit", why=_OWN_CODE)
        if result.outcome == "failed" and "weights" in command.left_out and result.stage in _USE_THE_WEIGHTS:
            return replace(result, outcome="limit", why="the model may need what its loader would have prepared")
        return result if card else _on_another_card(result, situation)

    def command(self, situation: Situation, launch: Launch, vllm: Vllm) -> Command:
        return command_to_rehearse(situation, launch, vllm, partial(self._copy, situation))

    def _copy(self, situation: Situation, name: str, revision: str | None) -> Path:
        if (name, revision) not in self._copies:
            self.progress(f"fetching the configs, the tokenizer and the headers of {name}")
            variables = situation.launch.variables if situation.launch and not situation.container else {}
            self._copies[name, revision] = copy_from_hub(name, revision, variables, self.new_folder())
        return self._copies[name, revision]

    def _session_for(self, situation: Situation, vllm: Vllm, card: Gpu) -> Session:
        launch, environment = situation.launch, situation.environment
        python = environment.python if environment else installed_release(Version(vllm.version).public, self.progress)
        variables = launch_variables(situation)
        # Whether there are enough cards is for the quick check to say.
        ranks = launch.tensor_parallel * launch.pipeline_parallel * launch.data_parallel if launch else 1
        count = max(len(situation.gpus), ranks)
        key = (python, card.name, card.total_bytes, variables)
        if not self._session or self._session[0] != key or self._session[1].count < count:
            self._close_session()
            folder = self.new_folder()
            variables = for_a_rehearsal(variables, folder) | bytecode_variables(situation.environment)
            try:
                self._session = key, Session(python, card, count, variables, folder, is_elsewhere=not environment)
            except OSError as error:
                raise InputError(f"{python} cannot be run: {error.strerror}") from None
        return self._session[1]

    def _close_session(self) -> None:
        if self._session:
            self._session[1].close()
        self._session = None


def _temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    """In the doctor's cache if it can be written to, since /tmp often forbids the libraries that the child loads."""
    try:
        return tempfile.TemporaryDirectory(prefix="rehearsal-", dir=cache_folder(), ignore_cleanup_errors=True)
    except OSError:
        return tempfile.TemporaryDirectory(prefix="vllm-doctor-", ignore_cleanup_errors=True)


def _card(situation: Situation) -> Gpu | None:
    return next((gpu for gpu in situation.gpus[:1] if gpu.capability and gpu.total_bytes), None)


def _would_run_own_code(situation: Situation) -> bool:
    models = filter(None, (situation.model, situation.draft_model))
    has_code = any("auto_map" in str((model.config, model.side_files)) for model in models)
    has_code |= any(file.endswith(".py") for file in (situation.model.files if situation.model else ()))
    return has_code and bool(situation.launch and situation.launch.get("trust_remote_code"))


def _on_another_card(result: Result, situation: Situation) -> Result:
    """Only what no card changes is kept: the imports, and plain tensors against their config."""
    is_plain = "quantization_config" not in situation.config and not (
        situation.launch and situation.launch.get("quantization")
    )
    if result.outcome == "failed" and (result.stage == "imports" or (result.stage == "weights" and is_plain)):
        return result
    why = (
        "only NVIDIA's cards have a stand-in"
        if situation.gpus and situation.gpus[0].gfx
        else "no card is known; name one with --gpu"
    )
    if result.got_past("weights") and is_plain:
        return Result("limit", "repack", why, left_out={"model": "its back ends depend on the card", **result.left_out})
    return Result("limit", "config", why)
