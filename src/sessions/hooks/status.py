"""Whether an agent's hooks are installed, fire, and do their work."""

import os
from typing import Literal

from msgspec import Struct

from sessions import debug
from sessions.config_edit.document import ConfigDocument, changed
from sessions.errors import SessionsError, explained
from sessions.hooks import traces
from sessions.hooks.command_line import OurCommand
from sessions.hooks.installation import our_hooks, protocol_of
from sessions.indexers.base.hooks import Hooks, Wired
from sessions.indexers.base.scan import own_home
from sessions.model.text import age
from sessions.store.history import History

_GRACE_SECONDS = 60
_UNSAVED_SECONDS = 3600  # For how long a session's missing checkpoint is news.
_OUTDATED = "An earlier version installed them. Run `sessions hooks install` again."

State = Literal["off", "waiting", "firing", "silent", "broken"]
Tone = Literal["", "good", "accent", "bad"]
_STATES: dict[State, tuple[str, Tone]] = {
    "off": ("not installed", ""),
    "waiting": ("installed, not fired yet", "accent"),
    "firing": ("firing", "good"),
    "silent": ("installed, but not firing", "bad"),
    "broken": ("broken", "bad"),
}


class HookStatus(Struct):
    agent: str
    state: State
    config: str
    gate: bool = False
    last_fired: float | None = None
    remark: str = ""
    outdated: bool = False
    unsaved: list[str] = []  # Why sessions are getting no checkpoints.

    @property
    def tone(self) -> Tone:
        return "bad" if self.unsaved else _STATES[self.state][1]

    @property
    def summary(self) -> str:
        facts = [_STATES[self.state][0]]
        if self.gate:
            facts.append("with the gate")
        if self.last_fired and self.state != "off":
            since = age(self.last_fired)
            facts.append("last just now" if since == "now" else f"last {since} ago")
        return ", ".join(facts)

    @property
    def remarks(self) -> list[str]:
        remarks = [self.remark] if self.remark else []
        remarks += [f"A session is getting no checkpoints. {why}" for why in self.unsaved]
        if self.outdated:
            remarks.append(_OUTDATED)
        return remarks


def status(history: History, agent: str, *, live_sessions: bool = True) -> HookStatus:
    """The state of an agent's hooks.

    With `live_sessions`, those of the agent are read, to see whether hooks run in them.
    """
    protocol = protocol_of(agent)
    report = HookStatus(agent, "off", protocol.config(own_home()))
    report.last_fired = traces.Flag("fired", agent).time()
    found: list[tuple[Wired, OurCommand]] = []

    def look(document: ConfigDocument) -> None:
        found.extend(our_hooks(agent, document))

    try:
        changed(report.config, look)
    except (SessionsError, OSError) as error:
        debug.log_error()
        report.state = "broken"
        report.remark = explained(error)
        return report
    if not found:
        return report
    report.gate = any(ours.gated for _, ours in found)
    program = found[0][1].program
    if os.path.isabs(program) and not os.path.exists(program):
        report.state = "broken"
        report.remark = f"{program} is gone. Run `sessions hooks install` again."
        return report

    from sessions.rewind.coverage import uncovered  # It loads the shell reader, which is slow.

    report.outdated = _is_outdated(protocol, [wired for wired, _ in found])
    reasons = traces.recent_texts(traces.UNSAVED, agent, _UNSAVED_SECONDS)
    unseen = uncovered(history, agent) if live_sessions else []
    report.unsaved = list(dict.fromkeys([*reasons, *unseen]))
    _judge_firing(history, report, protocol.advice)
    return report


def _judge_firing(history: History, report: HookStatus, advice: str) -> None:
    installed = traces.Flag("installed", report.agent).time() or 0
    fired = report.last_fired or 0
    since = max(installed, fired + _GRACE_SECONDS)
    if history.has_started_since(report.agent, since):
        report.state = "silent"
        report.remark = f"A session has run without them, and got no checkpoints. {advice}".strip()
    elif fired > installed:
        report.state = "firing"
    else:
        report.state = "waiting"
        report.remark = advice or "They begin with the agent's next session."


def _is_outdated(protocol: Hooks, wired: list[Wired]) -> bool:
    present = {(hook.event, hook.matcher) for hook in wired}
    return any((event, protocol.matcher(event)) not in present for event in protocol.events)
