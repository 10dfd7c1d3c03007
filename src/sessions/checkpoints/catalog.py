"""The list of a store's checkpoints: a line of JSON for each, oldest first."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress

from sessions import atomic
from sessions.checkpoints import files
from sessions.checkpoints.model import Checkpoint, Kind
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError

_CHECKPOINTS = "checkpoints.jsonl"
_GAPS = (
    "gaps.jsonl"  # Apart, because a gap is often noted by a process that could not get the lock.
)


def new_id() -> str:
    return os.urandom(5).hex()


def append(store: Store, checkpoint: Checkpoint) -> None:
    with open(store.path(_GAPS if checkpoint.gap else _CHECKPOINTS), "ab") as file:
        file.write(_line(checkpoint))
        file.flush()
        os.fsync(file.fileno())


def note_gap(
    store: Store, kind: Kind, started: float, error: Exception, session: str, call: str = ""
) -> Checkpoint:
    """List a snapshot that failed, if the disk allows."""
    gap = Checkpoint(
        new_id(), kind, started, time.time(), session=session, call=call, message=str(error)
    )
    with suppress(OSError):
        os.makedirs(store.folder, mode=0o700, exist_ok=True)
        append(store, gap)
    return gap


def checkpoints(store: Store) -> list[Checkpoint]:
    return _read(store.path(_CHECKPOINTS))


def stamp(store: Store) -> str:
    """It changes whenever the list of checkpoints does."""
    try:
        found = os.stat(store.path(_CHECKPOINTS))
    except FileNotFoundError:
        return ""
    return f"{found.st_size} {found.st_mtime_ns}"


def gaps(store: Store) -> list[Checkpoint]:
    return _read(store.path(_GAPS))


def with_gaps(store: Store) -> list[Checkpoint]:
    return sorted(checkpoints(store) + gaps(store), key=lambda checkpoint: checkpoint.time)


def rewrite(store: Store, kept: Iterable[Checkpoint]) -> None:
    """Replace both lists. The caller holds the lock."""
    kept = list(kept)
    for name, gap in ((_CHECKPOINTS, False), (_GAPS, True)):
        atomic.write(
            store.path(name),
            b"".join(_line(each) for each in kept if each.gap == gap),
            durable=True,
        )


def find(store: Store, prefix: str) -> Checkpoint:
    matches = [each for each in checkpoints(store) if prefix and each.id.startswith(prefix)]
    if len(matches) == 1:
        return matches[0]
    problem = (
        f"{len(matches)} checkpoints begin" if matches else f"No checkpoint of {store.root} begins"
    )
    raise SessionsError(f"{problem} with {prefix!r}. `sessions checkpoints` lists them.")


def _line(checkpoint: Checkpoint) -> bytes:
    """It starts with its newline, so a line that a full disk tore cannot spoil the next."""
    return b"\n" + files.encode(
        {name: value for name, value in checkpoint._asdict().items() if value}
    )


def _read(path: str) -> list[Checkpoint]:
    found = []
    for line in files.read(path).splitlines():
        try:
            found.append(Checkpoint(**json.loads(line)))
        except (ValueError, TypeError):
            continue
    return found
