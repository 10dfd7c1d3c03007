"""What an indexer hands to the store."""

from typing import Any

from msgspec import Struct

from sessions.model.events import Event
from sessions.model.session import SessionInfo
from sessions.model.usage import ModelCall, Quota


class Amend(Struct):
    """New values for some fields of an event from an earlier batch, if there is such an event."""

    key: str
    fields: dict[str, Any]


class Undo(Struct):
    """Marks the event `key`, and all that follow it so far, as undone."""

    key: str


class Retract(Struct):
    """Removes an event that proved to be a duplicate or a draft, not one that left the log."""

    key: str


Change = Event | Amend | Undo | Retract  # An Event is an upsert: a known key keeps its place.


class Update(Struct):
    info: SessionInfo
    changes: list[Change] = []
    anew: bool = False  # The changes give the session from its start, and not from the cursor.
    calls: list[ModelCall] = []  # Upserts: a known key keeps its time, and its larger counts.
    quotas: list[Quota] = []


class Problem(Struct):
    """Records that could not be read, for `doctor`."""

    count: int
    line: int | None = None  # Of the first one.


class Batch(Struct):
    """Stored in one transaction with its cursor, so that an interrupted run goes on from there."""

    updates: list[Update]
    cursor: bytes
    problems: dict[str, Problem] = {}  # By description; added to the source's earlier ones.
    # The source is being read from its start again: earlier problems lapse.
    restarted: bool = False
