"""Carries out a rewind or an undo in every work tree, and notes it in the session's timeline."""

import time
from dataclasses import replace

from sessions import debug
from sessions.checkpoints import catalog, journal, snapshot
from sessions.checkpoints.journal import Operation, RewindRecord
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.model.events import Event, FileChange, Kind, Rewound
from sessions.model.session import Session
from sessions.model.text import counted
from sessions.rewind import apply
from sessions.rewind.alignment import alignment_in
from sessions.rewind.model import Plan, RewindResult
from sessions.store import writer
from sessions.store.history import History


def carry_out(history: History, plan: Plan) -> RewindResult:
    """Apply a plan of any kind. Its parts get one id, so that one undo takes them all back."""
    record_id = catalog.new_id()
    results = []
    for part in plan.parts:
        if part.store.refusal():  # Its entries only name what was not saved.
            results.append(RewindResult(record_id, part.entries, ""))
            continue
        with part.store.locked():
            result = apply.apply(part, record_id)
            if result.safety:
                _note(history, part.store, record_id)
        results.append(result)
    entries = [
        replace(entry, path=plan.name_of(part, entry.path))
        for part, result in zip(plan.parts, results, strict=True)
        for entry in result.entries
    ]
    return RewindResult(
        record_id,
        entries,
        safety=next((result.safety for result in results if result.safety), ""),
        side_folder=next((result.side_folder for result in results if result.side_folder), ""),
        rescued=[path for result in results for path in result.rescued],
    )


def finish(history: History, store: Store, record: RewindRecord) -> RewindResult:
    """Complete what `journal.unfinished` found."""
    with store.locked():
        result = apply.finish(store, record)
        _note(history, store, record.id)
    return result


def _note(history: History, store: Store, record_id: str) -> None:
    record = journal.load(store, record_id)
    rewind = journal.load(store, record.undoes) if record.undoes else record
    session = history.find(rewind.session, rewind.agent) if rewind.session else None
    try:
        checkpoint, _ = snapshot.take(
            store, "rewound", session=rewind.session, message=record.title
        )
        tree = checkpoint.tree
    except (SessionsError, OSError):  # The files are changed by now, and that must still be told.
        debug.log_unless_missing()
        tree = ""
    if session and (record.operations or record.undoes):
        same = _same_as_after(history, store, session, tree)
        writer.add_event(
            history, session, _event(history, store, session, record=record, same_as_after=same)
        )


def _event(
    history: History, store: Store, session: Session, record: RewindRecord, same_as_after: str
) -> Event:
    """The event that records a rewind.

    It names paths and holds no content, since events are exported and handed off.
    """
    keys = [key for operation in record.operations for key in operation.steps if key]
    changes = [_change(store, operation) for operation in record.operations]
    step = history.step_of(session.number, record.key)
    other_part = history.event(session.number, step) if step else None
    if other_part and other_part.rewound:
        keys = other_part.rewound.keys + keys
        changes = other_part.changes + changes
        same_as_after = ""
    undoes = f"rewind-{record.undoes}" if record.undoes else ""
    return Event(
        record.key,
        Kind.REWIND,
        f"{record.title}: {counted(len(changes), 'file')}",
        time=time.time(),
        changes=changes,
        rewound=Rewound(list(dict.fromkeys(keys)), undoes, same_as_after),
    )


def _change(store: Store, operation: Operation) -> FileChange:
    path = f"{store.root}/{operation.path}"
    if operation.new is None:
        return FileChange(path, "delete")
    return FileChange(path, "update" if operation.old else "add")


def _same_as_after(history: History, store: Store, session: Session, tree: str) -> str:
    """The key of the session's last command or edit that left just these files."""
    alignment = alignment_in(history, session, store)
    if alignment is None:
        return ""
    for checkpoint in reversed(alignment.checkpoints):
        step = alignment.step_at(checkpoint) if checkpoint.kind == "after" else None
        is_own = step and step.event is step.top and step.event.kind in (Kind.COMMAND, Kind.EDIT)
        if step and is_own and checkpoint.tree == tree:
            return step.event.key
    return ""
