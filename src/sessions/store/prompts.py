"""The prompt that a step was taken for."""

from bisect import bisect_right

from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.store.history import History
from sessions.store.origins import origin_of

_MOST_SESSIONS = 20  # Damaged logs can make a session its own ancestor.


def prompt_behind(history: History, session: Session, step: int) -> Event | None:
    """What the person last typed before `step`. It may be in a parent, or before a handoff."""
    for _ in range(_MOST_SESSIONS):
        earlier = spawned_at(history, session)
        if earlier is None:
            outline = history.outline(session.number)
            prompt = _last(history, session, outline.steps(Kind.PROMPT), step)
            if prompt:
                return prompt
            packets = history.events_at(session.number, outline.steps(Kind.HANDOFF))
            origin = next(filter(None, (origin_of(history, packet) for packet in packets)), None)
            if origin is None:
                return None
            earlier = (origin.session, origin.step)
        session, step = earlier
    return None


def spawned_at(history: History, session: Session) -> tuple[Session, int] | None:
    """For a subagent, its parent and the step there that began it."""
    parent = history.find(session.parent) if session.relation == "subagent" else None
    if parent is None:
        return None
    steps = history.outline(parent.number).steps(Kind.SUBAGENT, Kind.PROMPT)
    latest = 1
    for event in history.events_at(parent.number, steps):
        if event.child == session.id:
            return parent, event.step
        if (event.time or 0) <= session.started:
            latest = event.step
    return parent, latest


def _last(history: History, session: Session, steps: list[int], until: int) -> Event | None:
    place = bisect_right(steps, until)
    return history.event(session.number, steps[place - 1]) if place else None
