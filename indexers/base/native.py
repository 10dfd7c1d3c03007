"""Writing a session that an agent lists and resumes as its own. No existing log is changed."""

import os
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from sessions import atomic
from sessions.errors import SessionsError
from sessions.indexers.base.records import Json, Log, Position
from sessions.indexers.base.scan import Home
from sessions.model.events import Event, Todo
from sessions.model.session import Session


class Turn(NamedTuple):
    prompt: str
    reply: str


class Seed(NamedTuple):
    """A new session."""

    cwd: str
    title: str
    turns: Sequence[Turn]
    todos: Sequence[Todo] = ()
    goal: str = ""


class Cut(NamedTuple):
    """A copy of a real session that ends before one of its events, and then with a note."""

    session: Session
    before: Event
    cwd: str
    title: str
    note: Turn


class Written(NamedTuple):
    id: str
    path: str


class Native(NamedTuple):
    write: Callable[[Home, Seed], Written]
    cut: Callable[[Home, Cut], Written]


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def split_at(cut: Cut) -> tuple[list[Json], Json]:
    """The original, unmasked records before the event to cut at, and the event's own."""
    kept: list[Json] = []
    path = cut.before.log or cut.session.path
    position = Position()
    for record in Log(path, position, lambda _: None).records():
        if position.line == cut.before.line:
            return kept, record
        kept.append(record)
    raise SessionsError(
        f"Step {cut.before.step} is not in {path}, so the conversation cannot be cut there."
    )


def publish(path: str, records: Iterable[Json]) -> None:
    """Write a private file of JSON lines, whole or not at all, since others watch these folders."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    atomic.write(path, b"".join(msgspec.json.encode(record) + b"\n" for record in records))
