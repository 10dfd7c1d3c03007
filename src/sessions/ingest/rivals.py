"""What to do when two logs give one session id. Neither may hide or freeze the other.

One may be a stub left by a move, a backup, or another conversation under the same name. A session
follows one source at a time: the one that has last told it something new.
"""

import hashlib
from typing import NamedTuple

from sessions.ingest.stamps import stamp_of
from sessions.model.batch import Update
from sessions.model.events import Event, Kind
from sessions.store import blocks
from sessions.store.history import History

_OPENERS = (Kind.PROMPT, Kind.TASK)


class WholeLogNeededError(Exception):
    """A source that the session does not follow has grown, and must be read whole to compare."""


class Claimant(NamedTuple):
    """The source that an update comes from."""

    agent: str
    source: int
    size: int
    from_start: bool


class _Held(NamedTuple):
    number: int
    id: str
    cwd: str
    source: int | None


def admit(history: History, claimant: Claimant, update: Update) -> bool:
    """Whether to store the update. That of another conversation is given an id of its own."""
    rows = history.database.rows(
        """SELECT number, id, cwd, source FROM sessions
        WHERE (id = ?1 OR id BETWEEN ?1 || '~' AND ?1 || '~~') AND agent = ?2 AND steps > 0""",
        update.info.id,
        claimant.agent,
    )
    namesakes = [_Held(*row) for row in rows]
    for held in namesakes:
        if held.source == claimant.source:
            _rename(update, held.id)
            return bool(update.changes) or not update.anew  # A stub has taken the log's place.
    if not namesakes:
        return True
    if not update.changes:
        return False
    if not update.anew and not claimant.from_start:
        raise WholeLogNeededError
    events = [change for change in update.changes if isinstance(change, Event)]
    for held in namesakes:
        if _is_same_conversation(history, held, update.info.cwd, events):
            _rename(update, held.id)
            return _tells_more(history, held, claimant, events)
    if all(held.id != update.info.id for held in namesakes):
        return True  # The session that had the plain id was forgotten, and this may be it.
    opener = next(event for event in events if event.kind in _OPENERS)
    digest = hashlib.blake2b(f"{opener.key} {update.info.cwd}".encode(), digest_size=3).hexdigest()
    _rename(update, f"{update.info.id}~{digest}")
    return True


def _rename(update: Update, session_id: str) -> None:
    info = update.info
    if info.id != session_id:
        info.resume_id = info.resume_id or info.id
        info.id = session_id


def _is_same_conversation(history: History, held: _Held, cwd: str, events: list[Event]) -> bool:
    """Two logs are one conversation unless both have prompts, and none in common."""
    steps = history.outline(held.number).steps(*_OPENERS)
    ours = list(history.events_at(held.number, steps))
    theirs = [event for event in events if event.kind in _OPENERS]
    if not ours or not theirs:
        return True
    # A log that its agent migrated has other keys, so in one folder the words are enough.
    in_one_folder = cwd == held.cwd or not cwd or not held.cwd

    def identity(event: Event) -> tuple[str, str]:
        return "" if in_one_folder else event.key, event.text

    return not set(map(identity, ours)).isdisjoint(map(identity, theirs))


def _tells_more(history: History, held: _Held, claimant: Claimant, events: list[Event]) -> bool:
    """Whether it has an event that we lack, or goes as far and is the better file to follow."""
    held_keys = history.column(held.number, "keys")
    keys = {blocks.key_digest(event.key) for event in events}
    if not keys <= blocks.digest_set(held_keys):
        return True
    outline = history.outline(held.number)
    last = len(outline.marks)
    while last > 1 and outline.kind(last) is Kind.REWIND:
        last -= 1
    if held_keys[(last - 1) * blocks.KEY_BYTES : last * blocks.KEY_BYTES] not in keys:
        return False
    files = history.database.value("SELECT files FROM sources WHERE number = ?", held.source)
    size = stamp_of(files.split(b"\0"))[1] if files else 0
    # Of two equal files, the one that was found first lies in the person's own home.
    return claimant.size > size or (claimant.size == size and claimant.source < (held.source or 0))
