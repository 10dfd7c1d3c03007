"""Joins a session that was read again from its start with what we held of it."""

from collections import defaultdict, deque

from sessions.model.events import Event, Kind, Status

_Record = tuple[str, int | None, float | None]


def merge(held: list[Event], retold: list[Event], new_reader: bool = False) -> list[Event]:
    """The retold events, with each held one that they lack put back after its old neighbour.

    Nothing is dropped, since a log may have lost what we still hold. But a `new_reader` may
    understand a record better, and then what it makes of that record replaces the old event.
    """
    places = {event.key: place for place, event in enumerate(retold)}
    held_keys = {event.key for event in held}
    # A log that its agent migrated may give the same event another key.
    rekeyed: defaultdict[tuple[Kind, str], deque[int]] = defaultdict(deque)
    reinterpreted: defaultdict[_Record, deque[int]] = defaultdict(deque)
    for place, event in enumerate(retold):
        if event.key not in held_keys:
            rekeyed[event.kind, event.text].append(place)
            if new_reader and event.time:
                reinterpreted[_record_of(event)].append(place)

    missing: defaultdict[int, list[Event]] = defaultdict(list)
    neighbour = -1
    for event in held:
        if event.key in places:
            neighbour = places[event.key]
            if _lost_its_result(event, retold[neighbour]):
                retold[neighbour] = event
        elif event.kind is Kind.REWIND:
            missing[neighbour].append(event)
        elif twins := reinterpreted.get(_record_of(event)) or rekeyed.get((event.kind, event.text)):
            neighbour = twins.popleft()
        else:
            missing[neighbour].append(event)

    merged = missing[-1]
    for place, event in enumerate(retold):
        merged += [event, *missing.get(place, ())]
    return merged


def _record_of(event: Event) -> _Record:
    return event.log, event.line, event.time


def _lost_its_result(held: Event, retold: Event) -> bool:
    """The log may have been cut between a call and its result."""
    if held.kind is not retold.kind:
        return False
    return retold.status is Status.RUNNING and held.status is not Status.RUNNING
