"""Looks up a session's checkpoints and commits, for the marks on its timeline."""

from collections import defaultdict
from contextlib import suppress

from sessions.checkpoints import timeline
from sessions.checkpoints.trail import Trail
from sessions.errors import SessionsError
from sessions.hooks import installation
from sessions.model.session import Session
from sessions.report.findings import Finding
from sessions.store.history import History
from sessions.tui.timeline.reel import Traces


def traces_of(history: History, session: Session) -> Traces:
    found: defaultdict[int, list[Finding]] = defaultdict(list)
    checkpoints: set[int] = set()
    hooked = False
    with suppress(SessionsError):  # This agent may have no hooks.
        hooked = installation.status(history, session.agent).state in ("firing", "waiting")
    with suppress(SessionsError):  # The folder may be on another machine.
        trail = Trail(history, session)
        for step, checkpoint, _ in timeline.marks(trail):
            if checkpoint.gap:
                found[step].append(Finding(step, "◇", "accent", f"no checkpoint: {checkpoint.message}"))
            elif step:
                checkpoints.add(step)
        for step, commit in timeline.user_commits(trail):
            found[max(step, 1)].append(
                Finding(step, "⎇", "info", f"then you committed {commit.id[:7]} {commit.subject}")
            )
    return Traces(frozenset(checkpoints), dict(found), hooked)
