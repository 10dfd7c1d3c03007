"""Looks up a session's checkpoints and commits, for the marks on its timeline."""

from collections import defaultdict

from sessions import debug
from sessions.errors import SessionsError
from sessions.hooks.status import status
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.rewind import marks
from sessions.rewind.alignment import Alignment
from sessions.store.history import History
from sessions.tui.timeline.rows import Traces
from sessions.views.changed_files import change_notes
from sessions.views.step_notes import StepNote


def traces_of(history: History, session: Session) -> Traces:
    found: defaultdict[int, list[StepNote]] = defaultdict(list)
    checkpoints: set[int] = set()
    hooked = False
    with debug.suppress(SessionsError):  # This agent may have no hooks.
        hooked = status(history, session.agent, live_sessions=False).state in ("firing", "waiting")
    with debug.suppress(SessionsError):  # The folder may be on another machine.
        alignment = Alignment(history, session)
        for step, checkpoint, _ in marks.marks(alignment):
            if checkpoint.gap:
                found[step].append(
                    StepNote(step, "◇", "accent", f"no checkpoint: {checkpoint.message}")
                )
            elif step:
                checkpoints.add(step)
        for step, commit in marks.user_commits(alignment):
            found[max(step, 1)].append(
                StepNote(step, "⎇", "info", f"then you committed {commit.id[:7]} {commit.subject}")
            )
    return Traces(
        checkpoints=frozenset(checkpoints),
        findings=dict(found),
        changing=_changing_steps(history, session),
        hooked=hooked,
    )


def _changing_steps(history: History, session: Session) -> frozenset[int]:
    """The commands and tools that changed files, by the checkpoints or by the agent's own log."""
    commands = history.outline(session.number).steps(Kind.COMMAND)
    logged = (event.step for event in history.events_at(session.number, commands) if event.changes)
    return frozenset([*logged, *change_notes(history, session)])
