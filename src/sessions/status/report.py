"""The status of every running session."""

import os

from sessions import settings
from sessions.indexers.base.presence import Sign
from sessions.ingest.pending import survey
from sessions.ingest.workers import read_sources
from sessions.projects import is_excluded
from sessions.running.find import Running
from sessions.status.activity import Observer
from sessions.status.model import STATES, Activity, Status
from sessions.store.history import History


def catch_up(history: History, running: Running) -> None:
    """Read what is new in the logs of the running sessions, and no other backlog."""
    if not running.signs:
        return
    config = settings.load()
    pending = survey(history.database, config, {agent for agent, _ in running.signs})
    ids = {session_id for _, session_id in running.signs}
    sessions = (history.find(session_id, agent) for agent, session_id in running.signs)
    logs = {session.path for session in sessions if session}
    own = [
        source
        for source in pending
        if source.files[0] in logs or any(session_id in source.files[0] for session_id in ids)
    ]
    read_sources(history.database, config, own)


def statuses(history: History, running: Running) -> list[Status]:
    """The most urgent first, and within a state the one that has been in it longest."""
    found = [_status(history, agent, sign) for (agent, _), sign in running.signs.items()]
    return sorted(
        filter(None, found),
        key=lambda status: (STATES.index(status.activity.state), status.activity.since),
    )


def _status(history: History, agent: str, sign: Sign) -> Status | None:
    session = history.find(sign.session, agent)
    if session is None:
        return _before_first_step(agent, sign)
    if session.relation == "subagent":  # Its parent speaks for it.
        return None
    observer = Observer(history, session, sign)
    return Status(agent, sign, session, observer.activity(), observer.context_tokens())


def _before_first_step(agent: str, sign: Sign) -> Status | None:
    """A sign that names no folder may be an excluded project's, so it is not shown."""
    if not sign.cwd or is_excluded(sign.cwd, settings.load().exclude):
        return None
    state = sign.state or "idle"
    detail = sign.detail or ("no prompt yet" if state == "idle" else "")
    try:
        since = sign.since or os.path.getmtime(sign.path)
    except OSError:  # It has just exited.
        return None
    return Status(agent, sign, None, Activity(state, detail, since))
