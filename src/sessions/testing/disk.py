"""Where fixtures write: lines of a log, whole documents, and rows of a database."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import apsw
import msgspec
import zstandard

# Two writes may fall within one tick of the file system's clock, so documents get times of ours.
_TICK_NANOSECONDS = 10_000_000


class Disk:
    """Paths are relative to `home`.

    With `on_write`, each write lands at once and is followed by a call. Otherwise all land at the
    end of the `with` block.
    """

    def __init__(
        self,
        home: Path,
        on_write: Callable[[], object] | None = None,
        encode: Callable[[Any], bytes] = msgspec.json.encode,
    ) -> None:
        self.home = home
        self.encode = encode
        self._on_write = on_write
        self._lines: dict[str, list[bytes]] = {}
        self._documents: dict[str, object] = {}
        self._databases: dict[str, apsw.Connection] = {}
        self._clock = time.time_ns()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.land()
        for database in self._databases.values():
            database.close()

    def line(self, path: str, record: object) -> None:
        """Append a record as a line of JSON, or a string as it is."""
        raw = record.encode() if isinstance(record, str) else self.encode(record) + b"\n"
        if path.endswith(".zstd"):
            raw = zstandard.compress(raw, 1)
        self._lines.setdefault(path, []).append(raw)
        self._written()

    def document(self, path: str, value: object) -> None:
        """Replace a file with a value as JSON, or with a string as it is."""
        self._documents[path] = value
        self._written()

    def database(self, path: str, schema: str) -> None:
        """Create a database, unless it is there."""
        if path not in self._databases:
            database = apsw.Connection(str(self._place(path)))
            settings = "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF"
            database.execute(f"{settings}; {schema}").fetchall()
            self._databases[path] = database

    def row(self, path: str, table: str, **cells: object) -> int:
        """Insert a row, or update the one with its key. Returns the latest row id."""
        names = ", ".join(cells)
        holes = ", ".join(f"?{place}" for place in range(1, len(cells) + 1))
        sql = f"""INSERT INTO {table} ({names}) VALUES ({holes})
            ON CONFLICT DO UPDATE SET ({names}) = ({holes})"""
        self.execute(path, sql, *map(self._cell, cells.values()))
        return self._databases[path].last_insert_rowid()

    def execute(self, path: str, sql: str, *bindings: Any) -> None:
        database = self._databases[path]
        if not database.in_transaction:
            database.execute("BEGIN")
        database.execute(sql, bindings)
        self._written()

    def together(self, write: Callable[[], object]) -> None:
        """Make several writes land as one, as a transaction's do."""
        on_write = self._on_write
        self._on_write = None
        write()
        self._on_write = on_write
        self._written()

    def land(self) -> None:
        for path, lines in self._lines.items():
            with self._place(path).open("ab") as file:
                file.writelines(lines)
        for path, value in self._documents.items():
            target = self._place(path)
            target.write_bytes(value.encode() if isinstance(value, str) else self.encode(value))
            self._clock += _TICK_NANOSECONDS
            for changed in (target, target.parent):
                os.utime(changed, ns=(self._clock, self._clock))
        for database in self._databases.values():
            if database.in_transaction:
                database.execute("COMMIT")
        self._lines = {}
        self._documents = {}

    def _cell(self, value: object) -> object:
        if isinstance(value, dict | list):
            return self.encode(value).decode(errors="replace")
        return value

    def _written(self) -> None:
        if self._on_write:
            self.land()
            self._on_write()

    def _place(self, path: str) -> Path:
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        return self.home / path
