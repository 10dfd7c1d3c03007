"""Where the keys that jump through a session land."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sessions.model.events import Event
from sessions.model.session import Session
from sessions.store.history import History
from sessions.tui import jobs

if TYPE_CHECKING:
    from sessions.search.snippets import Finder

_STRIDE = 256
_ENOUGH = 0.55  # The share of the query that a step must hold.


def following(steps: Sequence[int], current: int, direction: int) -> int | None:
    """The nearest of `steps` in that direction, coming round at the ends."""
    ordered = steps[::direction]
    return next(
        (step for step in ordered if (step - current) * direction > 0),
        ordered[0] if ordered else None,
    )


def next_hit(
    history: History, session: Session, finder: "Finder", current: int, direction: int
) -> int | None:
    """Reads on only as far as it must. Call it in a job."""
    after = range(current + 1, session.steps + 1)
    before = range(1, current)
    for stretch in (*(after, before)[::direction], range(current, current + 1)):
        steps = stretch[::direction]
        for start in range(0, len(steps), _STRIDE):
            if jobs.superseded():
                return None
            events = list(history.events_at(session.number, steps[start : start + _STRIDE]))
            if hit := next((event for event in events[::direction] if _holds(event, finder)), None):
                return hit.step
    return None


def _holds(event: Event, finder: "Finder") -> bool:
    texts = (
        event.text,
        event.output,
        *(change.diff for change in event.changes),
        *(todo.text for todo in event.todos),
    )
    return any(finder.best(text).score >= _ENOUGH for text in texts if text)
