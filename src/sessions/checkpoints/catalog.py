"""The list of a store's checkpoints: a line of JSON for each, oldest first."""

import json
import os
import time
from collections.abc import Iterable

from sessions import atomic, debug
from sessions.checkpoints import files
from sessions.checkpoints.model import Checkpoint, Kind
from sessions.checkpoints.store import Store, folder_for, stored_roots
from sessions.errors import SessionsError
from sessions.projects import contains, project_of

_CHECKPOINTS = "checkpoints.jsonl"
# Apart, because a gap is often noted by a process that could not get the lock.
_GAPS = "gaps.jsonl"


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
    with debug.suppress(OSError):
        os.makedirs(store.folder, mode=0o700, exist_ok=True)
        append(store, gap)
    return gap


def checkpoints(store: Store) -> list[Checkpoint]:
    return _read(store.path(_CHECKPOINTS))


def stamp(store: Store) -> str:
    """A value that changes whenever the list of checkpoints does."""
    try:
        found = os.stat(store.path(_CHECKPOINTS))
    except FileNotFoundError:
        return ""
    return f"{found.st_size} {found.st_mtime_ns}"


def has_steps_of(root: str, session: str, since: float) -> bool:
    """Whether hooks took checkpoints of `root` for a session that began at `since`."""
    path = os.path.join(folder_for(root), _CHECKPOINTS)
    if not os.path.exists(path) or os.path.getmtime(path) < since:
        return False
    name = files.encode(session)
    return any(name in line and b'"before"' in line for line in files.read(path).splitlines())


def may_name(store: Store, sessions: Iterable[str]) -> bool:
    """False if none of these sessions has a checkpoint here. Quicker than reading the list."""
    listed = files.read(store.path(_CHECKPOINTS))
    return any(files.encode(session) in listed for session in sessions)


def gaps(store: Store) -> list[Checkpoint]:
    return _read(store.path(_GAPS))


def with_gaps(store: Store) -> list[Checkpoint]:
    return sorted(checkpoints(store) + gaps(store), key=lambda checkpoint: checkpoint.time)


def rewrite(store: Store, kept: Iterable[Checkpoint]) -> None:
    """Replace both lists. The caller holds the lock."""
    kept = list(kept)
    for name, gap in ((_CHECKPOINTS, False), (_GAPS, True)):
        lines = (_line(checkpoint) for checkpoint in kept if checkpoint.gap == gap)
        atomic.write(store.path(name), b"".join(lines), durable=True)


def matching(store: Store, prefix: str) -> list[Checkpoint]:
    return [saved for saved in checkpoints(store) if prefix and saved.id.startswith(prefix)]


def holder(store: Store, prefix: str) -> Store:
    """`store`, unless the checkpoint is one of a nested or linked work tree of its project."""
    if matching(store, prefix):
        return store
    project = project_of(store.root)
    for root in stored_roots():
        is_related = contains(store.root, root) or project_of(root) == project
        if is_related and matching(Store(root), prefix):
            return Store(root)
    return store


def find(store: Store, prefix: str) -> Checkpoint:
    matches = matching(store, prefix)
    if len(matches) == 1:
        return matches[0]
    problem = (
        f"{len(matches)} checkpoints begin" if matches else f"No checkpoint of {store.root} begins"
    )
    raise SessionsError(f"{problem} with {prefix!r}. `sessions checkpoints` lists them.")


def _line(checkpoint: Checkpoint) -> bytes:
    """A checkpoint as a line of the catalog.

    It starts with its newline, so a line that a full disk tore cannot spoil the next.
    """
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
