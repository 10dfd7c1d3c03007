"""Expires checkpoints by age and size, and removes those of a forgotten session."""

import glob
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from sessions import atomic, debug, settings
from sessions.checkpoints import catalog, files, journal, objects
from sessions.checkpoints.from_hooks import upkeep_due
from sessions.checkpoints.model import Checkpoint, Version
from sessions.checkpoints.store import LAST_PARTIAL, PRUNING_LOCK, Store, stored_roots
from sessions.errors import SessionsError

_DAY = 86_400
_LEFTOVERS = (
    "objects/tmp_objdir-*",
    "objects/pack/tmp_*",
    "objects/pack/.tmp-*",
    "sharedindex_*",
    "scratch/*",
    ".*.lock",
    "fast_import_crash_*",
)


class Pruned(NamedTuple):
    removed: int
    kept: int
    size: int  # Bytes. It stays over the limit if only protected checkpoints are left.


def prune(store: Store, config: settings.Settings | None = None) -> Pruned:
    if not store.exists:
        return Pruned(0, 0, 0)
    config = config or settings.load()
    with files.locked(store.path("upkeep.lock"), None):
        stamp(store)
        # The slow part, done while hooks can still get the lock.
        store.git("repack", "-d", "-q", accept=(0, 1, 128))
        with store.locked(), files.locked(store.path(PRUNING_LOCK), None):
            count = len(catalog.checkpoints(store))
            kept = _expire(store, time.time() - config.checkpoint_days * _DAY)
            _collect(store, kept)
            while size_of(store) > config.checkpoint_megabytes << 20 and (
                spare := _spare(store, kept)
            ):
                oldest = {checkpoint.id for checkpoint in spare[: len(spare) // 4 + 1]}
                kept = [checkpoint for checkpoint in kept if checkpoint.id not in oldest]
                _collect(store, kept)
            remaining = sum(not checkpoint.gap for checkpoint in kept)
            return Pruned(count - remaining, remaining, size_of(store))


def prune_all() -> None:
    """Every store that is due, so that those of abandoned workspaces expire too."""
    config = settings.load()
    for root in stored_roots():
        with debug.suppress(SessionsError, OSError):  # `checkpoints --prune` tells the cause.
            if upkeep_due(store := Store(root)):
                prune(store, config)


def forget_sessions(session_ids: Iterable[str]) -> int:
    """Remove these sessions' checkpoints from every store, and return how many there were.

    Their rewinds go too, since those hold the same files. An interrupted one stays,
    to be finished or undone.
    """
    ids = set(session_ids) - {""}
    removed = 0
    for store in map(Store, stored_roots()):
        if not any(checkpoint.session in ids for checkpoint in catalog.with_gaps(store)):
            continue
        with (
            files.locked(store.path("upkeep.lock"), None),
            store.locked(),
            files.locked(store.path(PRUNING_LOCK), None),
        ):
            for record in journal.records(store):
                if record.session in ids:
                    _forget_rewind(store, record)
            needed = {record.safety for record in journal.records(store)}
            listed = catalog.with_gaps(store)
            kept = [
                checkpoint
                for checkpoint in listed
                if checkpoint.session not in ids or checkpoint.id in needed
            ]
            removed += sum(not checkpoint.gap for checkpoint in listed) - sum(
                not checkpoint.gap for checkpoint in kept
            )
            store.forget_index()  # It names the files of the last snapshot, so git would keep them.
            _collect(store, kept)
    return removed


def _forget_rewind(store: Store, record: journal.RewindRecord) -> None:
    interrupted = [other for other in journal.records(store) if other.status == "started"]
    if any(record.id in (other.id, other.undoes) for other in interrupted):
        return
    with suppress(OSError):
        files.remove_folder(journal.side_folder(store, record.id))
    journal.delete(store, record)


def size_of(store: Store) -> int:
    walked = os.walk(store.path("objects"))
    return sum(
        os.lstat(os.path.join(folder, name)).st_size
        for folder, _, names in walked
        for name in names
    )


def stamp(store: Store) -> None:
    with open(store.path("pruned"), "wb"):
        pass


def _expire(store: Store, cutoff: float) -> list[Checkpoint]:
    """An interrupted rewind never expires."""
    records = journal.records(store)
    needed = {
        record.id for record in records if record.time >= cutoff or record.status == "started"
    }
    needed |= {record.undoes for record in records if record.id in needed}
    for record in records:
        if record.id not in needed:
            journal.delete(store, record)
    for folder in glob.glob(os.path.join(glob.escape(store.path("side")), "*")):
        if os.path.getmtime(folder) < cutoff:
            files.remove_folder(folder)
    safeties = {record.safety for record in records if record.id in needed}
    return [
        checkpoint
        for checkpoint in catalog.with_gaps(store)
        if checkpoint.time >= cutoff or checkpoint.id in safeties
    ]


def _spare(store: Store, kept: list[Checkpoint]) -> list[Checkpoint]:
    """What size pressure may remove, in order: oldest first, and safety checkpoints last."""
    saved = [checkpoint for checkpoint in kept if not checkpoint.gap]
    protected = {record.safety for record in journal.records(store) if record.status != "undone"}
    protected |= {checkpoint.id for checkpoint in saved[-1:]} | _last_copies(store, saved)
    spare = [
        checkpoint
        for checkpoint in saved
        if checkpoint.id not in protected and checkpoint.kind != "manual"
    ]
    return sorted(spare, key=lambda checkpoint: checkpoint.kind == "safety")


def _last_copies(store: Store, saved: list[Checkpoint]) -> set[str]:
    """The ids of the checkpoints that hold the newest copy of a file that later ones lack."""
    states = objects.states(store, (checkpoint.commit for checkpoint in saved))
    pairs = [(states[old.commit], states[new.commit]) for old, new in pairwise(saved)]
    holders: dict[str, str] = {}
    for checkpoint, difference in zip(saved, objects.differences(store, pairs), strict=False):
        for path, (_, after) in difference.items():
            if isinstance(after, Version):
                holders.pop(path, None)
            else:
                holders[path] = checkpoint.id
    return set(holders.values())


def _collect(store: Store, kept: list[Checkpoint]) -> None:
    """List only `kept`, and delete every object that neither they nor a rewind's record needs."""
    catalog.rewrite(store, kept)
    files.remove(store.path(LAST_PARTIAL))
    wanted = {checkpoint.commit for checkpoint in kept if not checkpoint.gap}
    if not wanted:
        store.forget_index()
    wanted |= {record.blobs for record in journal.records(store)}
    refs = "".join(f"{object_id} refs/kept/{object_id}\n" for object_id in sorted(wanted))
    atomic.write(store.path("packed-refs"), refs.encode(), durable=True)
    for pattern in (*_LEFTOVERS, "refs/kept/*"):
        for path in glob.glob(os.path.join(glob.escape(store.folder), pattern)):
            if os.path.isdir(path):
                files.remove_folder(path)
            else:
                files.remove(path)
    store.git("repack", "-a", "-d", "-q")
    store.git("prune", "--expire=now")
