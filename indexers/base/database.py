"""Reading another program's SQLite file, while it may be writing there.

Several such files hold credentials beside the history. Readers name the tables they want, and
nothing is copied.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path, PurePath
from typing import Any, ClassVar, Generic, TypeVar
from urllib.parse import quote

import apsw
import zstandard
from msgspec import Struct

from sessions import debug
from sessions.indexers.base.reader import BATCH_BYTES, Reader, State
from sessions.indexers.base.records import MAX_LINE_BYTES, Json, loads
from sessions.indexers.base.scan import Scan, Source
from sessions.model.batch import Batch

MAX_FOLLOWED = 8
AMONG = "IN (SELECT value FROM json_each(?))"  # Takes a JSON list.
_BUSY_MILLISECONDS = 2000
_WAL_FORMAT = b"\2\2"  # Bytes 18 and 19 of the file.


def databases(root: str, scan: Scan, *patterns: str) -> Iterator[Source]:
    """The databases under `root` that match a pattern, or `root` itself if it is a file."""
    paths = (
        [root]
        if os.path.isfile(root)
        else [path for pattern in patterns for path in scan.glob(root, pattern)]
    )
    return (Source(path, path, (f"{path}-wal",)) for path in paths)


def held_ids(stores: Iterable[Source], column: str, *tables: str) -> set[str]:
    """The sessions in these databases, so that the files they came from can be passed over."""
    ids: set[str] = set()
    for store in stores:
        with debug.suppress(OSError, apsw.Error), closing(ForeignDatabase(store.path)) as database:
            ids.update(
                str(row.get(column)) for table in tables for row in database.records(table, column)
            )
    return ids


class ForeignDatabase:
    """A read-only connection. Each query is its own transaction, so the owner hardly waits."""

    def __init__(self, path: str) -> None:
        self._path = path
        self.fetched_bytes = 0
        self.columns = cache(self._columns)
        self._connect()

    def rows(self, sql: str, *bindings: Any) -> list[Any]:
        while True:
            try:
                rows = self._connection.execute(sql, bindings).fetchall()
            except apsw.CorruptError:
                if self._undisturbed():
                    raise
            else:
                if self._undisturbed():
                    return rows
            self.close()
            self._connect()

    def records(self, table: str, wanted: str, clause: str = "", *bindings: Any) -> list[Json]:
        """Rows by column name. A column that is null, or missing in this version, is left out."""
        names = [name for name in wanted.split() if name in self.columns(table)]
        rows = (
            self.rows(f"SELECT {', '.join(names)} FROM {table} {clause}", *bindings)
            if names
            else []
        )
        return [
            {name: value for name, value in zip(names, row, strict=True) if value is not None}
            for row in rows
        ]

    def marks(self, sql: str, *bindings: Any) -> dict[str, str]:
        """The other columns as one string, by the first."""
        return {str(key): repr(rest) for key, *rest in self.rows(sql, *bindings)}

    def decode(self, value: str | bytes | None, packed: bool = False) -> Any:
        """The JSON in a cell, which is a zstd frame if `packed`. None if it is neither."""
        if packed and isinstance(value, bytes):
            try:
                value = zstandard.ZstdDecompressor().stream_reader(value).read(MAX_LINE_BYTES)
            except zstandard.ZstdError:
                debug.log_error()
                return None
        if not isinstance(value, str | bytes):
            return None
        self.fetched_bytes += len(value)
        return loads(value)

    def close(self) -> None:
        self._connection.close()

    def _columns(self, table: str) -> set[str]:
        return {name for (name,) in self.rows("SELECT name FROM pragma_table_info(?)", table)}

    def _connect(self) -> None:
        # Even a read-only connection would leave `-wal` and `-shm` files beside a database that
        # nobody has open.
        # So that one is read without locks, and a query is repeated if the owner came by meanwhile.
        stamp = self._stamp()
        self._idle = stamp if stamp and _in_wal_mode(self._path) else None
        uri = (
            f"{file_uri(Path(self._path).absolute())}?{'immutable=1' if self._idle else 'mode=ro'}"
        )
        self._connection = apsw.Connection(
            uri, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
        )
        self._connection.set_busy_timeout(_BUSY_MILLISECONDS)

    def _stamp(self) -> tuple[int, int] | None:
        stat = os.stat(self._path)
        return (
            None
            if os.path.exists(f"{os.path.realpath(self._path)}-wal")
            else (stat.st_size, stat.st_mtime_ns)
        )

    def _undisturbed(self) -> bool:
        return self._idle is None or self._idle == self._stamp()


def file_uri(path: PurePath) -> str:
    """SQLite refuses a URI that names a host, so a network share's host goes into the path."""
    text = path.as_posix()
    if not text.startswith("/"):
        text = f"/{text}"  # Before a drive letter.
    return "file://" + quote(os.fsencode(text), safe="/:")


def _in_wal_mode(path: str) -> bool:
    with open(path, "rb") as file:
        return file.read(20)[18:] == _WAL_FORMAT


class Progress(Struct):
    """How far a session has been read. Subclasses add fields, each with a default."""

    mark: str = ""
    inner: list[str] = []  # Subagents that are logged within this session.


ProgressT = TypeVar("ProgressT", bound=Progress)


class DatabaseState(State, Generic[ProgressT]):
    marks: dict[str, str] = {}
    followed: dict[str, ProgressT] = {}


class DatabaseReader(Reader[DatabaseState[ProgressT]]):
    """Reads the sessions that changed: the latest few from where they were, any other anew."""

    state_type: ClassVar[type[Any]] = DatabaseState[Progress]
    progress_type: ClassVar[type[Any]] = Progress
    database: ForeignDatabase

    def marks(self) -> dict[str, str]:
        """For each session, newest first, a cheap value that changes when the session does."""
        raise NotImplementedError

    def fine_mark(self, session_id: str) -> str:
        """A value that shows a change which the mark may miss. Asked of followed sessions only."""
        return ""

    def tell(self, session_id: str, progress: ProgressT) -> None:
        """Record what is new since `progress`, and move it on."""
        raise NotImplementedError

    def batches(self) -> Iterator[Batch]:
        state = self.state
        with closing(ForeignDatabase(self.source.path)) as self.database:
            marks = self.marks()
            told = 0
            for gone in state.marks.keys() - marks.keys():
                self.forget(gone)
                del state.marks[gone]
            for session_id, mark in marks.items():
                progress = state.followed.get(session_id)
                if state.marks.get(session_id) == mark and (
                    not progress or progress.mark == self.fine_mark(session_id)
                ):
                    continue
                told += 1
                self._read(session_id, follow=told <= MAX_FOLLOWED)
                state.marks[session_id] = mark
                if self.database.fetched_bytes >= BATCH_BYTES:
                    self.database.fetched_bytes = 0
                    yield self.flush()
        yield self.flush()

    def forget(self, session_id: str) -> None:
        """The next reading of this session starts from its beginning."""
        progress = self.state.followed.pop(session_id, None)
        for forgotten in (session_id, *(progress.inner if progress else ())):
            self.state.sessions.pop(forgotten, None)

    def start_over(self, session_id: str) -> ProgressT:
        """For `tell`, before it records anything, when what was read before no longer holds."""
        mark = self.state.followed[session_id].mark
        self.forget(session_id)
        return self.state.followed.setdefault(session_id, self.progress_type(mark))

    def flush(self) -> Batch:
        batch = super().flush()
        self._recorders.clear()
        return batch

    def _read(self, session_id: str, follow: bool) -> None:
        followed = self.state.followed
        followed[session_id] = progress = followed.pop(session_id, None) or self.progress_type()
        # Taken first, so that no later write is missed.
        progress.mark = self.fine_mark(session_id) if follow else ""
        self.attempt(self.tell, session_id, progress)
        if not follow:
            self.forget(session_id)
        elif len(followed) > MAX_FOLLOWED:
            self.forget(next(iter(followed)))
