"""Puts our hooks into the agents' configs, and takes them out."""

import os
import shutil
from collections.abc import Sequence
from functools import partial

from sessions.config_edit.document import ConfigDocument, changed
from sessions.config_edit.plan import ConfigPlan, plan_for
from sessions.errors import SessionsError
from sessions.hooks import traces
from sessions.hooks.command_line import OurCommand, command_for, recognise
from sessions.hooks.invocation import GATE_FLAG
from sessions.indexers import registry
from sessions.indexers.base.hooks import Hooks, Wired
from sessions.indexers.base.scan import own_home
from sessions.program import own_program


def hookable() -> list[str]:
    """The agents on this machine that have hooks."""
    return [name for name in registry.names() if registry.hooks(name) and _is_present(name)]


def protocol_of(agent: str) -> Hooks:
    protocol = registry.hooks(agent)
    if protocol is None:
        raise SessionsError(
            f"We have no hooks for {agent}. `sessions watch` takes checkpoints for it."
        )
    return protocol


def plan_install(agents: Sequence[str], gate: bool | None = None) -> ConfigPlan:
    """Plan the hooks' installation. If `gate` is None, each agent keeps its gate as it is."""
    if not agents:
        raise SessionsError(
            "No agent that has hooks was found. `sessions watch` takes checkpoints for any agent."
        )
    configs = _configs(agents)
    program = own_program()
    return plan_for(
        agents, lambda agent: changed(configs[agent], partial(_wire, agent, program, gate))
    )


def plan_uninstall(agents: Sequence[str]) -> ConfigPlan:
    configs = _configs(agents)
    return plan_for(agents, lambda agent: changed(configs[agent], partial(_unwire, agent)))


def install(plan: ConfigPlan) -> None:
    for agent in plan.apply():
        traces.Flag("installed", agent).set()


def uninstall(plan: ConfigPlan) -> None:
    for agent in plan.apply():
        traces.Flag("created", agent).take()


def summary(agent: str, document: ConfigDocument) -> str:
    """What an install does, as the words before the file's name."""
    found = our_hooks(agent, document)
    gate = ", with the gate," if any(ours.gated for _, ours in found) else ""
    return f"{len(found)} hooks that run `sessions hook {agent}`{gate} in"


def our_hooks(agent: str, document: ConfigDocument) -> list[tuple[Wired, OurCommand]]:
    """Our hooks in an agent's config, in the order of the file."""
    found = []
    for wired in protocol_of(agent).wired(document.value):
        ours = recognise(wired.command, agent)
        if ours:
            found.append((wired, ours))
    return found


def _wire(agent: str, program: list[str], gate: bool | None, document: ConfigDocument) -> None:
    protocol = protocol_of(agent)
    if gate is None:
        gate = any(ours.gated for _, ours in our_hooks(agent, document))
    for event, moment in protocol.events.items():
        flags = [GATE_FLAG] if gate and moment == "stop" else []
        command = command_for([*program, "hook", agent, *flags], protocol)
        entry = protocol.entry(event, command)
        present = [wired for wired, _ in our_hooks(agent, document) if wired.event == event]
        for extra in reversed(present[1:]):
            document.remove(extra.path)
        if not present:
            document.append(protocol.list_for(event), entry)
        elif (present[0].command, present[0].matcher) != (command, protocol.matcher(event)):
            _renew(document, protocol, present[0], entry)
    _remove(agent, document, keep=list(protocol.events))


def _renew(document: ConfigDocument, protocol: Hooks, old: Wired, entry: dict[str, object]) -> None:
    """Replace a hook, in its place if possible: Codex knows the later hooks by their numbers."""
    place = protocol.list_for(old.event)
    if old.path[:-1] == place:
        document.update(old.path, entry)
        if old.matcher and "matcher" not in entry:
            document.remove((*old.path, "matcher"))
    else:  # It shares its group, and so its matcher, with another tool's hook.
        document.append(place, entry)
        document.remove(old.path)


def _unwire(agent: str, document: ConfigDocument) -> None:
    # The first release noted in this flag that it had made the file.
    document.origins.missing |= traces.Flag("created", agent).is_set()
    _remove(agent, document, keep=[])


def _remove(agent: str, document: ConfigDocument, keep: list[str]) -> None:
    """Remove our hooks one at a time, since each removal moves the rest."""
    while gone := [wired for wired, _ in our_hooks(agent, document) if wired.event not in keep]:
        document.remove(gone[-1].path)


def _configs(agents: Sequence[str]) -> dict[str, str]:
    return {agent: protocol_of(agent).config(own_home()) for agent in agents}


def _is_present(agent: str) -> bool:
    folder = os.path.dirname(protocol_of(agent).config(own_home()))
    programs = registry.agent(agent).resume[:1]
    return os.path.isdir(folder) or any(map(shutil.which, programs))
