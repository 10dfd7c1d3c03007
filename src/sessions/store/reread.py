"""Joins a session that was read again from its start with what we held of it."""

from collections import defaultdict, deque

from sessions.model.events import Event, Kind, Status


def merge(held: list[Event], retold: list[Event], keep_missing: bool) -> list[Event]:
    """The retold events, with each held one that they lack put back after its old neighbour.

    A log that shrank takes nothing with it. Only a fixed indexer, reading an intact log, may drop events.
    """
    places = {event.key: place for place, event in enumerate(retold)}
    held_keys = {event.key for event in held}
    # A log that its agent migrated may give the same event another key.
    rekeyed: defaultdict[tuple[Kind, str], deque[int]] = defaultdict(deque)
    for place, event in enumerate(retold):
        if event.key not in held_keys:
            rekeyed[event.kind, event.text].append(place)

    missing: defaultdict[int, list[Event]] = defaultdict(list)
    neighbour = -1
    for event in held:
        if event.key in places:
            neighbour = places[event.key]
            _keep_result(event, retold, neighbour, keep_missing)
        elif twins := rekeyed.get((event.kind, event.text)):
            neighbour = twins.popleft()
        elif keep_missing or event.kind is Kind.REWIND:
            missing[neighbour].append(event)

    merged = missing[-1]
    for place, event in enumerate(retold):
        merged += [event, *missing.get(place, ())]
    return merged


def _keep_result(held: Event, retold: list[Event], place: int, keep_missing: bool) -> None:
    """The log may have been cut between a call and its result."""
    if (
        keep_missing
        and retold[place].status is Status.RUNNING
        and held.status is not Status.RUNNING
    ):
        retold[place] = held
