"""Carries out a plan: safety checkpoint, journal, then one swap for each path."""

import errno
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from sessions import debug
from sessions.checkpoints import catalog, journal, objects, snapshot
from sessions.checkpoints.files import is_folder
from sessions.checkpoints.journal import Operation, RewindRecord
from sessions.checkpoints.model import EXECUTABLE, LINK, Wanted, folders_above
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.rewind.model import FilePlan, Plan, RewindResult, left, plan_of
from sessions.rewind.swap import Swap, obstacle
from sessions.rewind.together import rechecked

_ONE_PATHS_FAULT = (
    errno.EACCES,
    errno.EPERM,
    errno.ENAMETOOLONG,
    errno.EBUSY,
    errno.ENOENT,
    errno.ENOTDIR,
)


class UnfinishedError(SessionsError):
    def __init__(self, record: RewindRecord, cause: str = "was interrupted") -> None:
        super().__init__(
            f'"{record.title}" {cause}. No file was lost. '
            "`sessions rewind --finish` completes it, and `sessions undo` takes it back."
        )


def apply(plan: Plan, record_id: str = "") -> RewindResult:
    """Change the files of one work tree. `carry_out` does all, and notes it in the timeline."""
    store = plan.store
    with store.locked():
        if (interrupted := journal.unfinished(store)) and interrupted.id != plan.undoes:
            raise UnfinishedError(interrupted)
        if plan.undoes and journal.load(store, plan.undoes).status == "undone":
            raise SessionsError("That rewind was undone in the meantime.")
        record_id = record_id or catalog.new_id()
        plan = rechecked(plan)
        _write_side_files(plan, journal.side_folder(store, record_id))
        if not plan.changes and not plan.undoes:
            return _outcome(store, record_id, plan.entries, "")
        record = _begin(plan, record_id)
        skipped = _run(store, record)
    entries = [
        left(entry, skipped[entry.path]) if entry.path in skipped else entry
        for entry in plan.entries
    ]
    return _outcome(store, record.id, entries, record.safety)


def finish(store: Store, record: RewindRecord) -> RewindResult:
    """Complete an interrupted rewind or undo."""
    with store.locked():
        record = journal.load(store, record.id)
        if record.status != "started":
            raise SessionsError(f'"{record.title}" was dealt with in the meantime.')
        settle(store, record)
        entries = [plan_of(operation) for operation in record.operations]
        skipped = _run(store, record)
    entries = [
        left(entry, skipped[entry.path]) if entry.path in skipped else entry for entry in entries
    ]
    return _outcome(store, record.id, entries, record.safety)


def settle(store: Store, record: RewindRecord) -> list[Operation]:
    """Clear away an interrupted run's temporary files. Returns the operations not reached."""
    swaps = _swaps(store, record)
    for swap in swaps:
        swap.settle()
    return [
        operation
        for operation, swap in zip(record.operations, swaps, strict=True)
        if swap.present() == operation.old
    ]


def _begin(plan: Plan, record_id: str) -> RewindRecord:
    store = plan.store
    session = plan.session
    changes = sorted(plan.changes, key=lambda entry: (entry.new is not None, entry.path))
    wanted = Wanted([entry.path for entry in changes], any_size=plan.any_size)
    safety, _ = snapshot.take(
        store, "safety", wanted, session=session.id if session else "", message=plan.title
    )
    blobs = {version.blob for entry in changes for version in (entry.old, entry.new) if version}
    for _ in objects.read_all(store, blobs):  # Both ways must be whole before the first write.
        pass
    operations = [_operation(store.root, entry) for entry in changes]
    record = RewindRecord(
        id=record_id,
        time=time.time(),
        title=plan.title,
        safety=safety.id,
        blobs=objects.keep_blobs(store, blobs),
        operations=operations,
        folders=_folders_around(store.root, [entry.path for entry in changes]),
        undoes=plan.undoes,
    )
    if session:
        record.session = session.id
        record.agent = session.agent
    journal.save(store, record)
    return record


def _run(store: Store, record: RewindRecord) -> dict[str, str]:
    """Returns the paths that were left alone, with reasons."""
    undone = journal.load(store, record.undoes) if record.undoes else None
    skipped = {}
    contents = objects.read_all(
        store, [operation.new.blob for operation in record.operations if operation.new]
    )
    try:
        if undone:
            _mark_undone(store, undone)
        for operation, swap in zip(record.operations, _swaps(store, record), strict=True):
            if reason := _attempt(swap, operation, next(contents) if operation.new else b""):
                skipped[operation.path] = reason
        _tidy_folders(store.root, record, undone)
        record.operations = [
            operation for operation in record.operations if operation.path not in skipped
        ]
        record.status = "finished"
        journal.save(store, record)
    except OSError as error:
        raise UnfinishedError(record, f"stopped: {error.strerror or error}") from error
    return skipped


def _attempt(swap: Swap, operation: Operation, content: bytes) -> str:
    try:
        if swap.present() == operation.new:
            return ""
        return swap.run(operation.new, content, operation.new_permissions)
    except OSError as error:
        if error.errno not in _ONE_PATHS_FAULT:
            raise
        debug.log_error()
        return os.strerror(error.errno).lower()


def _mark_undone(store: Store, record: RewindRecord) -> None:
    """Taking back an interrupted undo makes its rewind stand again."""
    if record.undoes:
        earlier = journal.load(store, record.undoes)
        earlier.status = "finished"
        journal.save(store, earlier)
    record.status = "undone"
    journal.save(store, record)


def _swaps(store: Store, record: RewindRecord) -> list[Swap]:
    rescued = os.path.join(journal.side_folder(store, record.id), "rescued")
    return [
        Swap(
            store.root,
            operation.path,
            name=f"{record.id}-{place}",
            old=operation.old,
            rescue_to=os.path.join(rescued, operation.path),
        )
        for place, operation in enumerate(record.operations)
    ]


def _operation(root: str, entry: FilePlan) -> Operation:
    present = None
    if entry.old and entry.old.mode != LINK:
        with debug.suppress(OSError):
            present = stat.S_IMODE(os.lstat(os.path.join(root, entry.path)).st_mode)
    permissions = entry.permissions if entry.permissions is not None else present
    if permissions is not None and entry.new:
        permissions = _with_mode(permissions, entry.new.mode)
    return Operation(
        path=entry.path,
        old=entry.old,
        new=entry.new,
        old_permissions=present,
        new_permissions=permissions,
        calls=list(entry.calls),
        steps=list(entry.steps),
    )


def _with_mode(permissions: int, mode: str) -> int:
    """Whoever may read an executable may run it."""
    if bool(permissions & stat.S_IXUSR) == (mode == EXECUTABLE):
        return permissions
    if mode != EXECUTABLE:
        return permissions & ~0o111
    return permissions | (permissions & 0o444) >> 2 | stat.S_IXUSR


def _folders_around(root: str, paths: list[str]) -> dict[str, int]:
    folders = {folder[:-1] for path in paths for folder in folders_above(path)}
    for path in paths:
        if is_folder(os.path.join(root, path)):
            folders |= {
                os.path.relpath(inner, root) for inner, _, _ in os.walk(os.path.join(root, path))
            }
    real = (
        folder
        for folder in folders
        if is_folder(os.path.join(root, folder)) and not obstacle(root, folder)
    )
    return {folder: stat.S_IMODE(os.lstat(os.path.join(root, folder)).st_mode) for folder in real}


def _tidy_folders(root: str, record: RewindRecord, undone: RewindRecord | None) -> None:
    """Remove the folders that were emptied. An undo puts folders back as its rewind found them."""
    kept = undone.folders if undone else {}
    touched = [operation for operation in record.operations if not operation.new]
    if undone:
        touched += undone.operations
    emptied = {folder[:-1] for operation in touched for folder in folders_above(operation.path)}
    for folder in sorted(emptied - kept.keys(), reverse=True):
        full = os.path.join(root, folder)
        with debug.suppress(OSError):
            if not obstacle(root, folder) and not _is_current(full):
                os.rmdir(full)
    for folder, permissions in sorted(kept.items()):
        full = os.path.join(root, folder)
        if folder not in record.folders and not obstacle(root, folder + "/"):
            with debug.suppress(OSError):
                os.makedirs(full, exist_ok=True)
                os.chmod(full, permissions)


def _is_current(folder: str) -> bool:
    """The shell that started us is probably standing in it."""
    return os.path.samefile(folder, os.curdir)


def _write_side_files(plan: Plan, folder: str) -> None:
    blobs = {
        entry.path: entry.new.blob for entry in plan.entries if entry.action == "side" and entry.new
    }
    for path, content in zip(blobs, objects.read_all(plan.store, blobs.values()), strict=True):
        copy = Path(folder, "partial", path)
        # A path may have been a file once, and a folder later.
        with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def _outcome(store: Store, record_id: str, entries: list[FilePlan], safety: str) -> RewindResult:
    side = journal.side_folder(store, record_id)
    rescued = [entry.path for entry in entries if os.path.lexists(f"{side}/rescued/{entry.path}")]
    side_folder = side if os.path.isdir(side) else ""
    return RewindResult(record_id, entries, safety, side_folder=side_folder, rescued=rescued)
