"""Collects what an indexer finds in one session, between one batch and the next."""

import hashlib
from datetime import UTC, datetime
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from sessions.model.batch import Amend, Change, Retract, Undo, Update
from sessions.model.events import Event
from sessions.model.session import SessionInfo

MAX_OPEN_CALLS = 256
MAX_RECENT_KEYS = 256

_NO_INFO = SessionInfo(id="")
_MAX_COUNT = 1 << 62

ValueT = TypeVar("ValueT")


class Memory(Struct):
    """The part of a recorder that lives in the cursor. It stays small however long the session grows."""

    info: SessionInfo
    open_calls: dict[str, Event] = {}
    context: int = 0
    occurrences: dict[str, int] = {}
    goal: str = ""  # The objective that is set and not yet met.


class Recorder:
    def __init__(self, memory: Memory, anew: bool = False) -> None:
        self.memory = memory
        self.info = memory.info
        self._anew = anew
        self._changes: list[Change] = []
        self._unsent: dict[str, Event] = {}

    def key(self, time: float | None, *content: object) -> str:
        """A key for an event with no id of its own: a hash of its time and content, and which such event it is."""
        digest = hashlib.blake2b(repr((time, content)).encode(), digest_size=7).hexdigest()
        seen = self.memory.occurrences
        seen[digest] = occurrence = seen.get(digest, 0) + 1
        if (
            time is not None and len(seen) > MAX_RECENT_KEYS
        ):  # An old time does not come round again.
            del seen[next(iter(seen))]
        return f"{digest}.{occurrence}"

    def put(self, event: Event) -> Event:
        """Add an event, or replace the one with its key."""
        if self.memory.context:
            event.context = event.context or self.memory.context
            self.memory.context = 0
        self._changes.append(event)
        self._unsent[event.key] = event
        return event

    def begin(self, call: Event) -> Event:
        """Add a call whose result is yet to come."""
        remember(self.memory.open_calls, call.key, call, MAX_OPEN_CALLS)
        return call if self._unsent.get(call.key) is call else self.put(call)

    def end(self, key: str) -> Event | None:
        """The call that a result belongs to, to be filled in. `begin` it again if it is still running."""
        call = self.memory.open_calls.pop(key, None)
        if call is not None and self._unsent.get(key) is not call:
            self._changes.append(call)
            self._unsent[key] = call
        return call

    def amend(self, key: str, **fields: Any) -> None:
        """Change some fields of any earlier event."""
        for event in filter(None, (self._unsent.get(key), self.memory.open_calls.get(key))):
            for name, value in fields.items():
                setattr(event, name, value)
        if key not in self._unsent:
            self._changes.append(Amend(key, fields))

    def rekey(self, key: str, new: str) -> None:
        """Give an open call the id that the log reveals only with its result. It keeps its place."""
        self._changes.append(Amend(key, {"key": new}))
        self._unsent.pop(key, None)
        self.memory.open_calls[new] = msgspec.structs.replace(
            self.memory.open_calls.pop(key), key=new
        )

    def undo_from(self, key: str) -> None:
        self._changes.append(Undo(key))

    def retract(self, key: str) -> None:
        self._changes.append(Retract(key))
        self._unsent.pop(key, None)
        self.memory.open_calls.pop(key, None)

    def spend(self, fresh: int | None = 0, cached: int | None = 0, output: int | None = 0) -> None:
        """Count one model call. `fresh` is the input that was not read from the cache."""
        tokens = self.info.tokens
        tokens.input += fresh or 0
        tokens.cached += cached or 0
        tokens.output += output or 0
        self.memory.context = (fresh or 0) + (cached or 0)

    def drain(self) -> Update:
        _reset_odd_fields(self.info, _NO_INFO)
        _reset_odd_fields(self.info.tokens, _NO_INFO.tokens)
        update = Update(msgspec.structs.replace(self.info), self._changes, self._anew)
        self._changes = []
        self._unsent = {}
        self._anew = False
        return update


def _reset_odd_fields(value: Struct, defaults: Struct) -> None:
    """A null or a number where a log should have text would make the cursor unreadable."""
    for name in defaults.__struct_fields__:
        found = getattr(value, name)
        default = getattr(defaults, name)
        if type(found) is not type(default) or (type(found) is int and not 0 <= found < _MAX_COUNT):
            setattr(value, name, str(found) if name == "id" else default)


def remember(
    recent: dict[str, ValueT], name: str, value: ValueT, limit: int = MAX_RECENT_KEYS
) -> None:
    """Add to a table in a cursor, which forgets its oldest entry so as to stay small."""
    recent[name] = value
    if len(recent) > limit:
        del recent[next(iter(recent))]


def fingerprint(text: str) -> str:
    """What a cursor keeps of a text that it must recognise. A piece of it could hold a secret that no mask sees."""
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def local_seconds(moment: object) -> float | None:
    """An ISO date from an agent that logs the local time with no zone."""
    try:
        return datetime.fromisoformat(moment).timestamp()  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None


def seconds(moment: object) -> float | None:
    """An ISO date, or epoch seconds or milliseconds, as epoch seconds."""
    if isinstance(moment, int | float):
        return moment / 1000 if moment > 1e11 else float(moment)
    try:
        date = datetime.fromisoformat(moment)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None
    return (date if date.tzinfo else date.replace(tzinfo=UTC)).timestamp()
