"""Finds the rewind that `undo` or `rewind --finish` means, in whichever work trees it ran."""

from collections.abc import Iterator
from dataclasses import replace

from sessions import debug
from sessions.checkpoints import journal
from sessions.checkpoints.journal import RewindRecord
from sessions.checkpoints.store import Store, stored_roots
from sessions.errors import SessionsError
from sessions.projects import top_of
from sessions.rewind import build_plan
from sessions.rewind.model import Plan
from sessions.store.history import History


def plan_undo(history: History, store: Store) -> Plan:
    """The inverse of the last rewind in this workspace, or of a session that began in it."""
    records = _undoable(history, store)
    if not records:
        raise SessionsError(f"There is no rewind to undo in {store.root}.")
    _, last = max(records, key=lambda pair: (pair[1].status == "started", pair[1].time))
    first, *others = (
        build_plan.plan_undo(holder, record) for holder, record in records if record.id == last.id
    )
    return replace(first, others=others)


def interrupted(history: History, store: Store) -> tuple[Store, RewindRecord] | None:
    for holder, record in _undoable(history, store):
        if record.status == "started" and (unfinished := journal.unfinished(holder)):
            return holder, unfinished
    return None


def _undoable(history: History, store: Store) -> list[tuple[Store, RewindRecord]]:
    own = journal.undoable(store)
    ids = {record.id for record in own}
    found = [(store, record) for record in own]
    for other, record in _elsewhere(store):
        session = history.find(record.session, record.agent) if record.session else None
        if record.id in ids or (session and top_of(session.cwd) == store.root):
            found.append((other, record))
    return found


def _elsewhere(store: Store) -> Iterator[tuple[Store, RewindRecord]]:
    for root in stored_roots():
        with debug.suppress(SessionsError):  # Another project's damage is told when it is used.
            if root != store.root:
                other = Store(root)
                yield from ((other, record) for record in journal.undoable(other))
