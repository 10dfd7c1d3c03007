"""Puts our hooks into the agents' configs, takes them out, and tells whether they fire."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from sessions import config_edit
from sessions.errors import SessionsError, explained
from sessions.hooks import traces
from sessions.hooks.invocation import GATE_FLAG
from sessions.indexers import registry
from sessions.indexers.base.hooks import Config, Hooks, Moment
from sessions.indexers.base.scan import own_home
from sessions.model.text import age
from sessions.store.history import History

_OURS = re.compile(rf"""\bsessions(?:\.exe)?['"]? hook \w+(?: {GATE_FLAG})?$""", re.IGNORECASE)
_GRACE_SECONDS = 60

State = Literal["off", "waiting", "firing", "silent", "broken"]
_STATES: dict[State, tuple[str, Literal["", "good", "accent", "bad"]]] = {
    "off": ("not installed", ""),
    "waiting": ("installed, not fired yet", "accent"),
    "firing": ("firing", "good"),
    "silent": ("installed, but not firing", "bad"),
    "broken": ("broken", "bad"),
}


class ConfigChange(NamedTuple):
    agent: str
    edit: config_edit.Edit
    removes: bool = False

    def apply(self) -> None:
        created = traces.Flag("created", self.agent)
        if not self.removes and not os.path.lexists(self.edit.path):
            created.set()
        self.edit.apply()
        if not self.removes:
            traces.Flag("installed", self.agent).set()
        elif created.take() and self.edit.after.strip() in ("", "{}"):
            os.unlink(self.edit.path)


class HookStatus(Struct):
    agent: str
    state: State
    config: str
    gate: bool = False
    last_fired: float | None = None
    remark: str = ""

    @property
    def tone(self) -> Literal["", "good", "accent", "bad"]:
        return _STATES[self.state][1]

    @property
    def summary(self) -> str:
        facts = [_STATES[self.state][0], *["with the gate"] * self.gate]
        if self.last_fired and self.state != "off":
            facts.append(
                "last just now"
                if age(self.last_fired) == "now"
                else f"last {age(self.last_fired)} ago"
            )
        return ", ".join(facts)


def hookable() -> list[str]:
    """The agents on this machine that have hooks."""
    return [name for name in registry.names() if registry.part(name, "HOOKS") and _is_present(name)]


def plan_install(agents: Sequence[str], gate: bool) -> list[ConfigChange]:
    if not agents:
        raise SessionsError(
            "No agent that has hooks was found. `sessions watch` takes checkpoints for any agent."
        )
    program = config_edit.own_program()
    return [_plan_install(name, program, gate) for name in agents if not unreadable(name)]


def plan_uninstall(agents: Sequence[str]) -> list[ConfigChange]:
    return [
        ConfigChange(
            name, _plan(name, lambda hooks, config: hooks.unwire(config, _is_ours)), removes=True
        )
        for name in agents
        if not unreadable(name)
    ]


def unreadable(agent: str) -> str:
    """Why its config cannot be read, if so. Plans leave such an agent out, so that it costs only itself."""
    _hooks(agent)
    try:
        _our_commands(agent)
    except (SessionsError, OSError) as error:
        return explained(error)
    return ""


def status(history: History, agent: str) -> HookStatus:
    hooks = _hooks(agent)
    report = HookStatus(
        agent, "off", hooks.config(own_home()), last_fired=traces.Flag("fired", agent).time()
    )
    if fault := unreadable(agent):
        report.state = "broken"
        report.remark = fault
        return report
    commands = _our_commands(agent)
    if not commands:
        return report
    report.gate = any(command.endswith(GATE_FLAG) for command in commands)
    program = shlex.split(commands[0], posix=sys.platform != "win32")[0].strip('"')
    installed = traces.Flag("installed", agent).time() or 0
    since = max(installed, (report.last_fired or 0) + _GRACE_SECONDS)
    if not os.path.exists(program):
        report.state = "broken"
        report.remark = f"{program} is gone. Run `sessions hooks install` again."
    elif history.where("agent = ? AND started > ? AND relation = '' LIMIT 1", agent, since):
        report.state = "silent"
        report.remark = f"A session has run without them. {hooks.advice}".strip()
    elif (report.last_fired or 0) > installed:
        report.state = "firing"
    else:
        report.state = "waiting"
        report.remark = hooks.advice or "They begin with the agent's next session."
    return report


def _plan_install(agent: str, program: list[str], gate: bool) -> ConfigChange:
    def command_for(moment: Moment) -> str:
        words = [*program, "hook", agent, *([GATE_FLAG] if gate and moment == "stop" else [])]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)

    def rewire(hooks: Hooks, config: Config) -> None:
        wanted = sorted((event, command_for(moment)) for event, moment in hooks.events.items())
        if sorted(each for each in hooks.wired(config) if _is_ours(each[1])) != wanted:
            hooks.unwire(config, _is_ours)
            hooks.wire(config, command_for)

    return ConfigChange(agent, _plan(agent, rewire))


def _our_commands(agent: str) -> list[str]:
    found: list[tuple[str, str]] = []
    _plan(agent, lambda hooks, config: found.extend(hooks.wired(config)))
    return [command for _, command in found if _is_ours(command)]


def _plan(agent: str, change: Callable[[Hooks, Config], None]) -> config_edit.Edit:
    hooks = _hooks(agent)
    return config_edit.plan_edit(hooks.config(own_home()), lambda config: change(hooks, config))


def _hooks(agent: str) -> Hooks:
    hooks: Hooks | None = registry.part(agent, "HOOKS")
    if hooks is None:
        raise SessionsError(
            f"We have no hooks for {agent}. `sessions watch` takes checkpoints for it."
        )
    return hooks


def _is_ours(command: str) -> bool:
    return bool(_OURS.search(command))


def _is_present(agent: str) -> bool:
    programs = registry.agent(agent).resume[:1]
    return os.path.isdir(os.path.dirname(_hooks(agent).config(own_home()))) or any(
        map(shutil.which, programs)
    )
