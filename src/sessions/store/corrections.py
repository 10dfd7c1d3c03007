"""The tables of a person's corrections: pins, dismissals and amendments.

A pin or a dismissal is for one session, or else for a project.
"""

import time
from typing import Any, NamedTuple

from sessions.store.database import Database

Scope = tuple[int | None, str | None]  # A session's number, or a project's folder.


class DismissalRow(NamedTuple):
    row: int
    session: int | None
    project: str | None
    obligation: str
    text: str


def pins(database: Database) -> list[tuple[Any, ...]]:
    """Oldest first: the scope, id, text, command, files, count and time of each."""
    return database.rows(
        "SELECT session, project, id, text, command, files, count, created FROM pins ORDER BY rowid"
    )


def standing_pins(database: Database, project: str, wider: str) -> list[tuple[Any, ...]]:
    """Those of a project and then of a wider scope, less the dismissed ones.

    The id, text, project, time, command, files and count of each.
    """
    return database.rows(
        """SELECT id, text, project, created, command, files, count FROM pins
        WHERE project IN (?1, ?2)
        AND id NOT IN (SELECT obligation FROM dismissals WHERE project IN (?1, ?2))
        ORDER BY project = ?2, rowid""",
        project,
        wider,
    )


def project_pin(database: Database, pin_id: str) -> tuple[str, str] | None:
    """The project and the text of a pin that is not one session's."""
    rows = database.rows("SELECT project, text FROM pins WHERE id = ? AND session IS NULL", pin_id)
    return rows[0] if rows else None


def add_pin(
    database: Database,
    pin_id: str,
    scope: Scope,
    *,
    text: str,
    command: str,
    files: str,
    count: int | None,
) -> None:
    """Pinning it again takes back its dismissal."""
    with database:
        database.execute(
            "INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (pin_id, *scope, text, command, files, count, time.time()),
        )
        database.execute("DELETE FROM dismissals WHERE obligation = ?", (pin_id,))


def remove_pin(database: Database, pin_id: str) -> None:
    with database:
        database.execute("DELETE FROM pins WHERE id = ?", (pin_id,))
        database.execute("DELETE FROM dismissals WHERE obligation = ?", (pin_id,))


def dismissals(database: Database) -> list[DismissalRow]:
    rows = database.rows("SELECT rowid, session, project, obligation, text FROM dismissals")
    return [DismissalRow(*row) for row in rows]


def add_dismissal(database: Database, scope: Scope, obligation: str, text: str) -> None:
    database.execute(
        "INSERT INTO dismissals VALUES (?, ?, ?, ?, ?)", (obligation, *scope, text, time.time())
    )


def remove_dismissals(database: Database, scope: Scope, obligation: str, text: str) -> None:
    """Remove a session's dismissals by the obligation's id, and a project's by its words."""
    database.execute(
        """DELETE FROM dismissals
        WHERE (session = ?1 AND obligation = ?3) OR (project = ?2 AND text = ?4)""",
        (*scope, obligation, text),
    )


def erase_dismissal(database: Database, dismissal: DismissalRow) -> None:
    """Take out its words. One for a session stands without them, and one for a project goes."""
    if dismissal.session is None:
        database.execute("DELETE FROM dismissals WHERE rowid = ?", (dismissal.row,))
    else:
        database.execute("UPDATE dismissals SET text = '' WHERE rowid = ?", (dismissal.row,))


def amendments(database: Database) -> list[tuple[Any, ...]]:
    """Oldest first: the session, kind, subject and step of each."""
    return database.rows("SELECT session, kind, subject, step FROM amendments ORDER BY rowid")


def add_amendment(database: Database, session: int, kind: str, subject: str, step: int) -> None:
    with database:
        remove_amendment(database, session, kind, subject)
        database.execute(
            "INSERT INTO amendments VALUES (?, ?, ?, ?, ?)",
            (session, kind, subject, step, time.time()),
        )


def remove_amendment(database: Database, session: int, kind: str, subject: str) -> None:
    """A session has one of each kind, but a tick for each item."""
    database.execute(
        "DELETE FROM amendments WHERE session = ? AND kind = ? AND (kind != 'tick' OR subject = ?)",
        (session, kind, subject),
    )
