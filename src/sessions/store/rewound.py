"""Which steps stand rewound."""

from sessions.model import rewinds
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.history import History

REMARK = "taken back by a rewind"


def rewound_steps(history: History, session: Session) -> set[int]:
    """The steps that a rewind took back, unless it was undone."""
    events = history.events_at(session.number, history.outline(session.number).steps(Kind.REWIND))
    keys = rewinds.taken_back(rewinds.standing_after(events))
    return set(filter(None, (history.step_of(session.number, key) for key in keys)))
