"""From a file's servers to Situations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

from doctor.commands.examine_container import situation_of
from doctor.commands.examine_machine import what_if_vllm
from doctor.commands.examine_model import with_its_code, with_model
from doctor.commands.files.choosing import choose
from doctor.commands.files.sharing import with_neighbours
from doctor.core.background import map_in_order
from doctor.core.errors import InputError
from doctor.fixes.apply_launch import with_flags_over
from doctor.knowledge.release_facts import versions
from doctor.read.deployments.inside import ranks_here
from doctor.read.deployments.machine import Machines
from doctor.read.deployments.pins import required_around
from doctor.read.deployments.reading import files_at
from doctor.read.deployments.server import Server
from doctor.read.launch.interpreter import interpreter_of
from doctor.read.launch.parsing import interpret, parse_taken
from doctor.read.model.remembering import remembering
from doctor.situation import Situation
from doctor.situation.container import Machine
from doctor.situation.deployment import Deployment
from doctor.situation.environment import Environment
from doctor.situation.hardware import Gpu, Hardware
from doctor.situation.launch import Launch
from doctor.situation.vllm import Platform, Vllm

_ASSUMED = "its release is not known"
_NOT_HERE = "The machine that will run it was not examined."


def situations_in(
    paths: Sequence[str],
    words: Sequence[str] = (),
    *,
    vllm: str | None = None,
    gpu: str | None = None,
    python: str | None = None,
    checkpoints: Mapping[str, str] | None = None,
    elsewhere: bool = False,
) -> list[Situation]:
    """One for each server of these files and folders, with its model read and its place under `deployment`.

    `words` may name one server, and give further flags. With `elsewhere`, nothing of this machine is examined.
    """
    examiner = Examiner(vllm, gpu, python, checkpoints or {})
    name, flags = name_and_flags(words)
    servers = choose(files_at(paths, examiner.stated), name).servers
    return examiner.situations(_elsewhere(servers) if elsewhere else servers, flags)


def situation_in(paths: Sequence[str], words: Sequence[str] = (), **options: Any) -> Situation:
    """As `situations_in`, for a command that is about one server."""
    first, *others = situations = situations_in(paths, words, **options)
    if others:
        listed = "; ".join(
            f"{s.deployment.label} ({s.deployment.path}:{s.deployment.line})" for s in situations[:8] if s.deployment
        )
        raise InputError(
            f"there are {len(situations)} servers; give the name or the line of one after the options: {listed}"
        )
    if not first.vllm:
        raise InputError(first.absent["launch"].rstrip("."))
    return first


def _elsewhere(servers: Sequence[Server]) -> list[Server]:
    moved: dict[Server, Server] = {}
    for each in servers:
        beside = tuple(moved[other] for other in each.beside if other in moved)
        moved[each] = replace(each, elsewhere=True, release=each.release or "", beside=beside)
    return list(moved.values())


def name_and_flags(words: Sequence[str]) -> tuple[str | None, Sequence[str]]:
    return (None, words) if not words or words[0].startswith("-") else (words[0], words[1:])


@dataclass
class Examiner:
    """The fields are the options of the same names. This machine and each install are examined once."""

    vllm: str | None = None
    gpu: str | None = None
    python: str | None = None
    checkpoints: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.vllm and self.python:
            raise InputError("--vllm stands in for the environment that --python names; give one of them")
        self.stated = what_if_vllm(self.vllm, "cuda") if self.vllm else None
        self._machines = Machines(self.gpu)
        self._install = cache(partial(_observe_install, may_run=bool(self.python)))

    def situations(self, servers: Sequence[Server], flags: Sequence[str] = ()) -> list[Situation]:
        bare = [self._situation(server, flags, is_alone=len(servers) == 1) for server in servers]

        def read(place: int) -> Situation:
            return with_its_code(with_model(bare[place], {**servers[place].checkpoints, **self.checkpoints}))

        # Threads only pay while they wait for the Hub, so there is one for each model and not for each server.
        places = list({each.launch and each.launch.model: place for place, each in enumerate(bare)}.values())
        with remembering():
            fetched = dict(zip(places, map_in_order(read, places), strict=True))
            whole = [fetched.get(place) or read(place) for place in range(len(bare))]
        return with_neighbours(servers, whole)

    def _situation(self, server: Server, flags: Sequence[str], is_alone: bool) -> Situation:
        file, line, _ = server.spans[0]
        deployment = Deployment(file.shown, line or 1, server.label, server.layout, doubt=server.doubt)
        try:
            if server.container:
                situation = self._of_container(server, flags)
            else:
                situation = self._of_process(server, server.launch, flags) if server.launch else Situation()
        except InputError as error:
            if is_alone:
                raise
            return Situation(deployment=deployment).without("launch", f"{error}.")
        assumes = bool(server.launch and situation.vllm and situation.vllm.doubt == _ASSUMED)
        situation = replace(situation, deployment=replace(deployment, assumes_release=assumes))
        unread = " ".join(filter(None, (server.unread, server.doubt)))
        return situation.without("file" if situation.vllm else "launch", unread) if unread else situation

    def _of_container(self, server: Server, flags: Sequence[str]) -> Situation:
        container = server.container
        assert container
        if server.card and container.form in ("kubernetes", "apptainer"):
            container = replace(container, machine=Machine((server.card,)))
        elif server.card and server.gpus:
            container = replace(container, machine=Machine((server.card,) * server.gpus, counted=True))
        return situation_of(container, self.stated, self._machines, flags, server.elsewhere)

    def _of_process(self, server: Server, typed: Launch, flags: Sequence[str]) -> Situation:
        machine, hardware = self._machines.for_process(server.elsewhere)
        card = next(iter(machine.gpus), server.card)
        platform: Platform = (
            self._machines.platform() or server.platform or ("rocm" if card and card.vendor == "amd" else "cuda")
        )
        vllm, environment = self._release(server, typed, platform)
        if environment and vllm.vendor == "amd":
            machine, hardware = self._machines.for_process(server.elsewhere, "amd")
        # An install without GPUs, as in CI or on a login node, only says which release is meant.
        if not (self.python or hardware or not vllm.vendor) or server.elsewhere:
            vllm, environment = replace(vllm, platform=platform) if environment else vllm, None
        launch = parse_taken(typed, vllm)
        if flags:
            launch = interpret(with_flags_over(launch, flags, vllm), vllm)
        if not machine.is_this_one and vllm.vendor and (count := _gpus_of(server, launch, machine)):
            hardware = Hardware((card or Gpu("GPU", vllm.vendor),) * count, "what-if")
        absent = {} if environment else dict.fromkeys(("environment", "host"), _NOT_HERE)
        situation = Situation(vllm, environment, hardware, launch=launch, absent=absent)
        if not environment:
            return situation
        from doctor.read.machine import observe_host

        # It may be this very server that holds the port.
        return replace(situation, host=replace(observe_host(launch), busy_port=None))

    def _release(self, server: Server, typed: Launch, platform: Platform) -> tuple[Vllm, Environment | None]:
        if self.stated:
            return replace(self.stated, platform=platform), None
        python = self.python or (interpreter_of(typed) if server.release is None else None)
        pinned = None if python else server.release or required_around(server.spans[0].file)
        if pinned:
            return what_if_vllm(pinned, platform), None
        names_its_own = typed.script.activates or "/" in typed.program[0] or typed.script.installs
        if python or (server.release is None and not names_its_own):
            environment, installed = self._install(python)
            if installed:
                return installed, environment
            if self.python:
                raise InputError(environment.failure or f"vLLM is not installed in {environment.python}")
        return Vllm(versions()[-1], platform, "what-if", _ASSUMED), None


def _gpus_of(server: Server, launch: Launch, machine: Machine) -> int:
    """0 where nothing is known of the cards."""
    if server.gpus and server.gpus < ranks_here(launch) <= server.gpus * server.nodes:
        return ranks_here(launch)  # a script that is not read may have joined the nodes with Ray
    if server.gpus:
        return min(server.gpus, len(machine.gpus)) if machine.counted else server.gpus
    if server.elsewhere and not machine.counted and (machine.gpus or server.card):
        return ranks_here(launch)
    return len(machine.gpus)


def _observe_install(python: str | None, may_run: bool) -> tuple[Environment, Vllm | None]:
    from doctor.read.install import observe_environment

    return observe_environment(python, may_run=may_run)
