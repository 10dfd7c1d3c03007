"""Rewinding a conversation: a copy that ends before a step, and then says what was rewound."""

import os

from sessions.errors import SessionsError
from sessions.handoff import saved
from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketSection, Worth, entry, fading
from sessions.handoff.native import NewSession, adopt, native_of
from sessions.handoff.packet import Packet, fitted
from sessions.handoff.sections import steps
from sessions.indexers.base.native import Cut, Turn
from sessions.indexers.base.scan import own_home
from sessions.model import marker
from sessions.model.events import Event
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.store.history import History
from sessions.workspace import workspace_of

_NOTE_BYTES = 6 << 10
_STEPS_SHOWN = 40
_PREAMBLE = """\
# The conversation was rewound to before step {step}
What came next was tried, and the person took it back. Look at the files before you go on."""


def cut_point(history: History, session: Session, step: int) -> Event:
    """The event at `step`, if the conversation can be cut there. Ask before changing any file."""
    native_of(session.agent)
    event = history.event(session.number, step)
    if event is None:
        raise session.no_such_step(step)
    options = f"--at {max(step - 1, 1)} --native --to {session.agent}"
    advice = f"`sessions handoff {session.id} {options}` comes close."
    if session.relation == "subagent":
        raise SessionsError(
            f"A subagent's conversation cannot be resumed. Rewind its parent, {session.parent}."
        )
    if session.archived or not os.path.exists(session.path):
        raise SessionsError(f"The conversation cannot be cut, since its log is gone. {advice}")
    if event.line is None or event.undone:
        raise SessionsError(f"Step {step} is not part of the conversation. {advice}")
    return event


def cut_conversation(
    history: History, session: Session, step: int, workspace: str | None = None
) -> NewSession:
    """Write a session that holds all before `step`, from the original log, which stays as it is."""
    cut_point(history, session, step)
    return write_cut(
        history,
        _note(history, session, step),
        folder=workspace_of(history, session, workspace).folder,
        title=f"Rewound: {session.title}",
    )


def write_cut(
    history: History, note: Packet, *, folder: str, title: str, arguments: tuple[str, ...] = ()
) -> NewSession:
    """Copy the note's session up to the note's step, and end the copy with the note."""
    session = note.session
    cut = Cut(
        session=session,
        before=cut_point(history, session, note.step),
        cwd=folder,
        title=one_line(title),
        note=Turn(note.text, marker.ACKNOWLEDGED),
    )
    saved.record(history, note)
    written = native_of(session.agent).cut(own_home(), cut)
    return adopt(history, session.agent, written, folder=folder, arguments=arguments)


def _note(history: History, session: Session, step: int) -> Packet:
    chain = Chain(history, session, session.steps)
    leg = chain.last
    later = [attempt for attempt in leg.steps(*steps.ATTEMPTS) if attempt >= step]
    broken = [rule for rule in leg.ledger.obligations if (rule.broken_at or 0) >= step > rule.step]
    faults = [
        entry(rule.text, worth, remark=f"broken at step {rule.broken_at}")
        for rule, worth in fading(broken, Worth.RULE, 1)
    ]
    sections = [
        PacketSection(
            "rewound", "Tried and rewound", steps.attempts(leg, leg.at(later[:_STEPS_SHOWN]))
        ),
        PacketSection("rules", "Rules that it broke", faults, "They still bind you."),
    ]
    return fitted(
        Packet(purpose="cut", session=session, step=step, body=_PREAMBLE.format(step=step)),
        sections,
        _NOTE_BYTES,
    )
