"""What has changed in the history, for the caches that follow it. Light enough for a search."""

from sessions.store.database import Database


def revise(database: Database, session: int, first_changed: int) -> int:
    """Record that a session has changed from this step on. Returns the new revision."""
    database.execute(
        "INSERT INTO revisions (session, first_changed) VALUES (?, ?)", (session, first_changed)
    )
    revision = database.last_insert_rowid()
    database.execute("UPDATE sessions SET revision = ? WHERE number = ?", (revision, session))
    return revision


def latest_revision(database: Database) -> int:
    return int(database.value("SELECT max(revision) FROM revisions") or 0)


def revisions_after(database: Database, after: int, limit: int) -> list[tuple[int, int, int]]:
    """Each revision, oldest first, with its session's number and how many steps that has now."""
    return database.rows(
        """SELECT revisions.revision, number, steps FROM revisions JOIN sessions ON number = session
        WHERE revisions.revision > ? ORDER BY 1 LIMIT ?""",
        after,
        limit,
    )


def has_blocks_after(database: Database, after: int, count: int) -> bool:
    """Whether at least `count` blocks were written since a revision."""
    sql = "SELECT count(*) FROM (SELECT 1 FROM blocks WHERE revision > ? LIMIT ?)"
    return bool(database.value(sql, after, count) == count)


def blocks_of(database: Database, revision: int) -> list[tuple[int, bytes]]:
    """The first step and the packed events of each block that stands as this revision wrote it."""
    return database.rows("SELECT first, events FROM blocks WHERE revision = ?", revision)


def block_at(database: Database, session: int, first: int) -> bytes:
    """The packed events of the block that begins at this step. Empty if none does."""
    sql = "SELECT events FROM blocks WHERE session = ? AND first = ?"
    return database.value(sql, session, first) or b""


def state_of(database: Database) -> int:
    """A number that changes with the sessions, and with the person's corrections."""
    [row] = database.rows(
        """SELECT count(*), total(archived), (SELECT max(created) FROM pins),
        (SELECT count(*) FROM pins), (SELECT count(*) FROM dismissals),
        (SELECT total(created) FROM amendments) FROM sessions"""
    )
    return hash((latest_revision(database), *row))
