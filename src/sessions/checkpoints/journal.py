"""The record of each rewind. It is on disk before any file changes, and undo is its inverse."""

import json
import os
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from sessions import atomic
from sessions.checkpoints import files
from sessions.checkpoints.model import Version
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError


@dataclass
class Operation:
    path: str
    old: Version | None
    new: Version | None
    old_permissions: int | None
    new_permissions: int | None
    calls: list[str]
    steps: list[str]


@dataclass
class RewindRecord:
    id: str
    time: float
    title: str
    safety: str  # The id of the checkpoint taken just before.
    blobs: str  # A tree that holds every version below.
    operations: list[Operation]  # Removals first. Once finished, only those that were carried out.
    # Those around the paths beforehand, with permissions.
    folders: dict[str, int] = field(default_factory=dict)
    session: str = ""
    agent: str = ""
    undoes: str = ""
    status: Literal["started", "finished", "undone"] = "started"

    @property
    def stands(self) -> bool:
        return self.status == "finished" and not self.undoes

    @property
    def key(self) -> str:
        """Of its event in the timeline."""
        return f"rewind-{self.id}"


def save(store: Store, record: RewindRecord) -> None:
    atomic.write(_path(store, record.id), files.encode(asdict(record)), durable=True)


def delete(store: Store, record: RewindRecord) -> None:
    files.remove(_path(store, record.id))


def records(store: Store) -> list[RewindRecord]:
    """Oldest first."""
    names = os.listdir(store.path("rewinds")) if store.exists else []
    found = (load(store, name.removesuffix(".json")) for name in names if name.endswith(".json"))
    return sorted(found, key=lambda record: record.time)


def load(store: Store, record_id: str) -> RewindRecord:
    try:
        fields = json.loads(files.read(_path(store, record_id)))
        return RewindRecord(**fields | {"operations": list(map(_operation, fields["operations"]))})
    except (ValueError, TypeError, KeyError) as error:
        raise SessionsError(
            f"The journal {_path(store, record_id)} cannot be read. Move it away to go on."
        ) from error


def unfinished(store: Store) -> RewindRecord | None:
    """A rewind or undo that was killed or failed. One that is still running holds the lock."""
    if not any(record.status == "started" for record in records(store)):
        return None
    with store.locked():
        return next(
            (record for record in reversed(records(store)) if record.status == "started"), None
        )


def standing(store: Store) -> list[RewindRecord]:
    """The rewinds that undo can take back, oldest first."""
    return [record for record in records(store) if record.stands]


def undoable(store: Store) -> list[RewindRecord]:
    """The rewinds that stand, and any rewind or undo that has not finished."""
    return [record for record in records(store) if record.stands or record.status == "started"]


def side_folder(store: Store, record_id: str) -> str:
    return store.path("side", record_id)


def _path(store: Store, record_id: str) -> str:
    return store.path("rewinds", f"{record_id}.json")


def _operation(fields: dict[str, Any]) -> Operation:
    old, new = (Version(*side) if side else None for side in (fields.pop("old"), fields.pop("new")))
    return Operation(old=old, new=new, **fields)
