"""Where a packet that came back in a log was made."""

from typing import NamedTuple

from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.store.history import History


class Origin(NamedTuple):
    session: Session
    step: int  # The packet held as of this step.
    note: str  # What the person added to it.


def origin_of(history: History, event: Event) -> Origin | None:
    """The source of a handoff that came as a prompt, if we made it and still hold that session."""
    if event.kind is not Kind.HANDOFF or not event.by_user:
        return None
    sql = "SELECT session, step, note FROM packets WHERE id = ? AND purpose IN ('handoff', 'fork')"
    for number, step, note in history.database.rows(sql, event.name):
        if session := history.session(number):
            return Origin(session, step, note)
    return None
