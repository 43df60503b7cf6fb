"""From the words and options of `check` to a Situation."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from doctor.commands.examine_machine import examine_hardware, examine_machine, what_if_vllm
from doctor.commands.examine_model import with_its_code, with_model
from doctor.core.errors import InputError
from doctor.engine.registry import installed_checks
from doctor.read.deployments.engines import is_a_whole_file, starts_a_container
from doctor.read.launch.interpreter import interpreter_of
from doctor.read.launch.parsing import is_a_command, parse_launch, take_launch
from doctor.read.launch.program import split_command
from doctor.situation import Situation
from doctor.situation.launch import Launch

_MORE_SERVERS = "The text holds more than one command for a server; give it as --file, to have all of it read."
_NOT_FOUND = "The Python environment of {} was not found. Name it with --python, or a release with --vllm."
_INSTALLS_FIRST = "The script installs packages first. Name the release that it installs with --vllm."
_READ_ELSEWHERE = {
    **dict.fromkeys(
        (".yaml", ".yml"), "give a compose file or manifest as `--file {0}`, or vLLM's settings as `--config {0}`"
    ),
    **dict.fromkeys((".log", ".out", ".err"), "for a log, run `vllm-doctor explain {0}`"),
    ".txt": 'for a log, run `vllm-doctor explain {0}`, and for a command `vllm-doctor check "$(cat {0})"`',
    **dict.fromkeys((".sh", ".sbatch", ".service", ".py"), "give it as `--file {0}`"),
    ".md": "give a report as `--snapshot {0}`",
}


def examine(
    words: str | Sequence[str] = (),
    *,
    python: str | None = None,
    vllm: str | None = None,
    gpu: str | None = None,
    recipe: str | None = None,
    variant: str | None = None,
    checkpoints: Mapping[str, str] | None = None,
) -> Situation:
    """`words` are the launch, if there is one, as words or as text; the rest are the options of the same names."""
    given = [words] if isinstance(words, str) else words
    if given and not "".join(given).strip():
        raise InputError("the launch is empty; was its file not found, or its variable not set?")
    if starts_a_container(given):
        if python or recipe:
            raise InputError(f"{'--python' if python else '--recipe'} cannot go with a container's command")
        return _examine_container(given, vllm, gpu, checkpoints)
    if isinstance(words, str):
        words = [words] if is_a_command(words) else split_command(words)
    if not recipe:
        _refuse_other_file(words)
    machine = _machine_for(take_launch(words), python, vllm, gpu)
    if recipe:
        from doctor.read.launch.recipe import load_recipe, recipe_words, variant_of
        from doctor.read.launch.recipe_summary import summarise

        loaded = load_recipe(recipe)
        flags = split_command(words[0]) if len(words) == 1 else words
        words = [*recipe_words(loaded, variant, machine.gpus), *flags]
        machine = replace(machine, recipe=summarise(loaded, variant_of(loaded, variant, machine.gpus)[1]))
    launch = parse_launch(words, machine.vllm) if words else None
    if launch and recipe:
        launch = replace(launch, from_a_file=True)
    if is_a_whole_file(given):
        machine = machine.without("servers", _MORE_SERVERS)
    situation = with_its_code(with_model(replace(machine, launch=launch), checkpoints))
    if situation.environment:
        from doctor.read.machine import observe_host

        host = observe_host(launch)
        if launch and (launch.script.stops_processes or not all(map(launch.script.knows, launch.words))):
            host = replace(host, busy_port=None)  # it may be freed first, or the port may be another
        situation = replace(situation, host=host)
    return situation


def _refuse_other_file(words: Sequence[str]) -> None:
    """A file in the model's place that another option or command reads."""
    advice = _READ_ELSEWHERE.get(Path(words[0]).suffix.lower()) if words else None
    if advice and os.path.isfile(words[0]):  # noqa: PTH113  (it does not raise)
        raise InputError(f"{words[0]} is no model; {advice.format(shlex.quote(words[0]))}")


def _machine_for(typed: Launch, python: str | None, vllm: str | None, gpu: str | None) -> Situation:
    script = typed.script
    may_run = bool(python) or not typed.from_a_file
    if not (python or vllm):
        python = interpreter_of(typed)
        if not python and (script.activates or not script.knows(typed.program[0])):
            why = _NOT_FOUND.format(script.activates or typed.program[0])
            absent = dict.fromkeys(("vllm", "environment", "host"), why)
            return Situation(hardware=examine_hardware(gpu), absent=absent, unreadable=("vllm",))
    machine = examine_machine(python=python, vllm=vllm, gpu=gpu, may_run=may_run, meanwhile=installed_checks)
    if script.installs and not vllm:
        absent = {**machine.absent, **dict.fromkeys(("vllm", "environment", "host"), _INSTALLS_FIRST)}
        machine = Situation(hardware=machine.hardware, absent=absent, unreadable=("vllm",))
    if script.stops_processes and machine.hardware:
        gpus = tuple(replace(gpu, used_bytes=0, processes=()) for gpu in machine.hardware.gpus)
        machine = replace(machine, hardware=replace(machine.hardware, gpus=gpus))
    return machine


def _examine_container(
    words: Sequence[str], vllm: str | None, gpu: str | None, checkpoints: Mapping[str, str] | None
) -> Situation:
    from doctor.commands.examine_container import release_of, situation_of
    from doctor.read.deployments.docker_run import read_docker_run
    from doctor.read.deployments.machine import Machines

    stated = what_if_vllm(vllm, "cuda") if vllm else None
    started = read_docker_run(words, release_of(stated))
    situation = situation_of(started[0].container, stated, Machines(gpu))
    has_more = len(started) > 1 or is_a_whole_file(words)
    return with_model(situation.without("servers", _MORE_SERVERS) if has_more else situation, checkpoints)
