"""Finds live agents that are getting no checkpoints, though no hook has reported a failure."""

from sessions import debug, settings
from sessions.errors import SessionsError
from sessions.model.events import Kind, Status
from sessions.model.session import Session
from sessions.projects import is_excluded
from sessions.rewind.alignment import Alignment
from sessions.running.find import Running
from sessions.store.history import History

_SESSIONS_ASKED = 50


def uncovered(history: History, agent: str) -> list[str]:
    """For each such session of the agent, why."""
    running = Running()
    recent = history.sessions(agent=agent, limit=_SESSIONS_ASKED)
    reasons = (_reason(history, session) for session in recent if running.includes(session))
    return list(dict.fromkeys(filter(None, reasons)))


def _reason(history: History, session: Session) -> str:
    try:
        main = Alignment(history, session)
    except SessionsError:  # It runs on another machine.
        debug.log_error()
        return ""
    if refusal := main.store.refusal():
        return refusal
    if is_excluded(main.store.root, settings.load().exclude):
        return ""
    calls = [
        call
        for call in main.steps
        if call.event.kind is Kind.COMMAND or call.targets
        if call.may_write and not call.idle and call.event.status is not Status.RUNNING
        if not (call.event.by_user or call.event.by_hook or call.event.inherited)
    ]
    if not calls:
        return ""
    last = calls[-1]
    hooked = {
        step.event.key
        for tree in main.trees
        for step in (*map(tree.step_at, tree.checkpoints), *tree.gaps)
        if step
    }
    if last.event.key in hooked:
        return ""
    return (
        f"No hook ran around step {last.top.step} of session {session.id}, in {main.store.root}. "
        "An agent reads its hooks when it starts: restart it."
    )
