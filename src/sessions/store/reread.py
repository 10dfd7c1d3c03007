"""Joins a session that was read again from its start with what we held of it."""

from collections import defaultdict, deque

from sessions.model.events import Event, Kind, Status
from sessions.store.database import Database

_Record = tuple[str, int | None, float | None]


def merge(held: list[Event], reread_events: list[Event], new_reader: bool = False) -> list[Event]:
    """The events as read again, with each held one that they lack put back after its old neighbour.

    Nothing is dropped, since a log may have lost what we still hold. But a `new_reader` may
    understand a record better, and then what it makes of that record replaces the old event.
    """
    places = {event.key: place for place, event in enumerate(reread_events)}
    held_keys = {event.key for event in held}
    # A log that its agent migrated may give the same event another key.
    rekeyed: defaultdict[tuple[Kind, str], deque[int]] = defaultdict(deque)
    reinterpreted: defaultdict[_Record, deque[int]] = defaultdict(deque)
    for place, event in enumerate(reread_events):
        if event.key not in held_keys:
            rekeyed[event.kind, event.text].append(place)
            if new_reader and event.time:
                reinterpreted[_record_of(event)].append(place)

    missing: defaultdict[int, list[Event]] = defaultdict(list)
    neighbour = -1
    for event in held:
        if event.key in places:
            neighbour = places[event.key]
            if _lost_its_result(event, reread_events[neighbour]):
                reread_events[neighbour] = event
        elif event.kind is Kind.REWIND:
            missing[neighbour].append(event)
        elif twins := reinterpreted.get(_record_of(event)) or rekeyed.get((event.kind, event.text)):
            neighbour = twins.popleft()
        else:
            missing[neighbour].append(event)

    merged = missing[-1]
    for place, event in enumerate(reread_events):
        merged += [event, *missing.get(place, ())]
    return merged


def renumber(database: Database, session: int, held: list[Event], merged: list[Event]) -> None:
    """Packets and amendments hold as of a step. Keep each at its event when steps move."""
    if all(old.key == new.key for old, new in zip(held, merged, strict=False)):
        return
    steps = {event.key: step for step, event in enumerate(merged, 1)}
    moved = [0]
    for event in held:
        moved.append(steps.get(event.key, moved[-1] + 1))  # One that was replaced has a new key.
    for table in ("packets", "amendments"):
        rows = database.rows(f"SELECT rowid, step FROM {table} WHERE session = ?", session)
        database.executemany(
            f"UPDATE {table} SET step = ? WHERE rowid = ?",
            [(moved[step], row) for row, step in rows if step < len(moved)],
        )


def _record_of(event: Event) -> _Record:
    return event.log, event.line, event.time


def _lost_its_result(held: Event, reread: Event) -> bool:
    """The log may have been cut between a call and its result."""
    if held.kind is not reread.kind:
        return False
    return reread.status is Status.RUNNING and held.status is not Status.RUNNING
