"""Copilot's todos are rows that the model changes with SQL, which is replayed here."""

from contextlib import closing

import apsw

from sessions import debug

Row = tuple[str, str, str]  # id, title, status

_SCHEMA = """
CREATE TABLE todos (id TEXT PRIMARY KEY, title TEXT NOT NULL, description TEXT,
    status TEXT DEFAULT 'pending',
    created_at TEXT, updated_at TEXT);
CREATE TABLE todo_deps (todo_id TEXT, depends_on TEXT);
"""
_ALLOWED = {
    apsw.SQLITE_SELECT,
    apsw.SQLITE_READ,
    apsw.SQLITE_INSERT,
    apsw.SQLITE_UPDATE,
    apsw.SQLITE_DELETE,
    apsw.SQLITE_FUNCTION,
}
_MAX_INSTRUCTIONS = 100_000
_MAX_VALUE_BYTES = 20_000
_MAX_ROWS = 500


def replay(rows: list[Row], script: str) -> list[Row]:
    """The rows after `script`. It comes from a log, so it may only change rows, and briefly."""
    with closing(apsw.Connection(":memory:")) as database:
        database.execute(_SCHEMA)
        database.executemany(
            "INSERT INTO todos (id, title, status) VALUES (nullif(?, ''), ?, ?)", rows
        )
        database.limit(apsw.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
        database.authorizer = lambda action, *_: (
            apsw.SQLITE_OK if action in _ALLOWED else apsw.SQLITE_DENY
        )
        database.set_progress_handler(lambda: True, _MAX_INSTRUCTIONS)
        statement = ""
        for piece in script.replace("\0", "").split(";"):
            statement += piece + ";"
            if apsw.complete(statement):
                # It may be about a table of the model's own.
                with debug.suppress(apsw.Error, UnicodeError):
                    database.execute(statement).fetchall()
                statement = ""
        database.set_progress_handler(None)
        found = database.execute(
            "SELECT id, title, status FROM todos ORDER BY rowid LIMIT ?", (_MAX_ROWS,)
        )
        return [(str(key or ""), str(title), str(status)) for key, title, status in found]
