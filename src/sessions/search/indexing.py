"""Brings a tier of the index up to the history, a few revisions per transaction."""

import sys
import threading
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from sessions import debug
from sessions.model.events import Event
from sessions.search import documents, layout
from sessions.search.layout import ASKED, EDIT, LAST_STEP, TALK, TITLE, document_id
from sessions.search.words import indexable
from sessions.store import blocks, listing
from sessions.store.compression import DamagedError
from sessions.store.database import Database
from sessions.store.revisions import blocks_of, revisions_after

_PARCEL_BYTES = 12 << 20  # Of text in memory, and of compressed events four times over.
_PARCEL_REVISIONS = 2000
_ROWS_PER_STATEMENT = 500
_SEAM = "\n0seam0\n"  # A word between events, so that no phrase matches across two.


class Parcel(NamedTuple):
    """What some consecutive revisions change in one tier."""

    after: int
    until: int
    stale: list[tuple[int, int]]  # Ranges of document ids, each without its end.
    texts: list[tuple[int, str]]
    words: list[tuple[int, str]]


def catch_up(
    history: Database, index: Database, tier: str, on_parcel: Callable[[int], object] = bool
) -> None:
    """SQLite inserts one parcel, outside the interpreter's lock, while the next is prepared."""
    while parcel := prepare(history, tier, layout.watermarks(index)[tier]):
        while parcel:
            writing = _Writing(index, tier, parcel)
            writing.start()
            try:
                following = prepare(history, tier, parcel.until)
            finally:
                writing.join()
            if writing.error:
                raise writing.error
            on_parcel(parcel.until)
            parcel = following if writing.written else None


def prepare(history: Database, tier: str, after: int) -> Parcel | None:
    revisions = revisions_after(history, after, _PARCEL_REVISIONS)
    if not revisions:
        return None
    stale = []
    texts = {}
    size = 0
    until = after
    for until, session, steps in revisions:
        stale.append((document_id(session, steps + 1), document_id(session, LAST_STEP)))
        if tier == TALK:
            title = listing.given_title(history, session)
            stale.append((document_id(session, 0), document_id(session, 1)))
            texts[document_id(session, 0, TITLE)] = title
        for first, packed in blocks_of(history, until):
            try:
                events = blocks.unpack(first, packed)
            except DamagedError:  # `doctor` names it. The rest must stay searchable.
                debug.log_error()
                continue
            stale.append((document_id(session, first), document_id(session, first + len(events))))
            made = dict(_talk(session, events) if tier == TALK else _noise(session, events))
            texts |= made
            size += max(4 * len(packed), sum(map(sys.getsizeof, made.values())))
        if size >= _PARCEL_BYTES:
            break
    # FTS5 starts a new segment when an id goes down.
    ordered = sorted(item for item in texts.items() if item[1])
    words = [(document, indexable(text)) for document, text in ordered]
    return Parcel(
        after=after, until=until, stale=stale, texts=ordered if tier == TALK else [], words=words
    )


def write(index: Database, tier: str, parcel: Parcel) -> bool:
    """False if another process was quicker."""
    with index:
        if layout.watermarks(index)[tier] != parcel.after:
            return False
        remove(index, tier, parcel.stale)
        _insert(index, "texts (id, text)", parcel.texts)
        _insert(index, f"{tier} (rowid, text)", parcel.words)
        asked = [row for row in parcel.words if layout.role_of(row[0]) in layout.ASKED_ROLES]
        _insert(index, f"{ASKED} (rowid, text)", asked)
        index.execute("UPDATE watermarks SET revision = ? WHERE tier = ?", (parcel.until, tier))
    return True


def remove(index: Database, tier: str, ranges: list[tuple[int, int]]) -> None:
    for table in layout.TABLES[tier]:
        sql = f"SELECT id FROM {table}_docsize WHERE id >= ? AND id < ?"
        doomed = sorted(set(index.executemany(sql, ranges)))
        index.executemany(f"DELETE FROM {table} WHERE rowid = ?", doomed)
        if table == TALK:
            index.executemany("DELETE FROM texts WHERE id = ?", doomed)


def purge(index: Database, ranges: list[tuple[int, int]]) -> None:
    """Remove documents for good. A deleted one's words stay in FTS5's segments until a merge."""
    with index:
        for tier, tables in layout.TABLES.items():
            remove(index, tier, ranges)
            for table in tables:
                index.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    index.compact()


class _Writing(threading.Thread):
    def __init__(self, index: Database, tier: str, parcel: Parcel) -> None:
        super().__init__()
        self._job = (index, tier, parcel)
        self.written = False
        self.error: Exception | None = None

    def run(self) -> None:
        try:
            self.written = write(*self._job)
        except Exception as error:
            self.error = error


def _insert(index: Database, target: str, rows: list[tuple[int, str]]) -> None:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        some = rows[start : start + _ROWS_PER_STATEMENT]
        index.execute(
            f"INSERT INTO {target} VALUES {','.join(['(?,?)'] * len(some))}", list(chain(*some))
        )


def _talk(session: int, events: list[Event]) -> Iterator[tuple[int, str]]:
    for event in events:
        role, text = documents.talk(event)
        yield (
            document_id(session, event.step, role, length=len(text), replayed=event.inherited),
            text,
        )
        if event.changes and (paths := documents.changed_paths(event)):
            yield (
                document_id(session, event.step, EDIT, length=len(paths), replayed=event.inherited),
                paths,
            )


def _noise(session: int, events: list[Event]) -> Iterator[tuple[int, str]]:
    for role, text_of in documents.NOISE_TEXTS.items():
        text = _SEAM.join(filter(None, map(text_of, events)))
        yield document_id(session, events[0].step, role, replayed=events[-1].inherited), text
