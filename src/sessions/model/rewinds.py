"""Which rewinds stand, by a session's events."""

from collections.abc import Iterable

from sessions.model.events import Event

# For each rewind that was not undone, by its key: the keys of the events that it took back.
Standing = dict[str, list[str]]


def note(standing: Standing, event: Event) -> None:
    """Bring `standing` up to date with the next event."""
    if event.rewound is None:
        return
    if event.rewound.undoes:
        standing.pop(event.rewound.undoes, None)
    else:
        standing[event.key] = event.rewound.keys


def standing_after(events: Iterable[Event]) -> Standing:
    """Oldest first."""
    standing: Standing = {}
    for event in events:
        note(standing, event)
    return standing


def taken_back(standing: Standing) -> set[str]:
    return {key for keys in standing.values() for key in keys}
