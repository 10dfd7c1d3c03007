"""Taking sessions out of the history, and out of the cursors of their sources."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from msgspec import msgpack

from sessions.indexers.base.reader import without_sessions
from sessions.store import tombstones
from sessions.store.database import Database
from sessions.store.revisions import revise


class StoredSession(NamedTuple):
    """A session, listed or not."""

    number: int
    agent: str
    id: str
    source: int | None


def with_dependents(database: Database, numbers: Collection[int]) -> list[StoredSession]:
    """These sessions, their subagents and their imported copies, also those that are hidden."""
    rows = database.rows(
        """WITH RECURSIVE family (number, agent, id, source) AS (
            SELECT number, agent, id, source FROM sessions
            WHERE number IN (SELECT value FROM json_each(?))
            UNION
            SELECT sessions.number, sessions.agent, sessions.id, sessions.source
            FROM sessions JOIN family ON copy_of = family.id
            OR (parent = family.id AND relation = 'subagent' AND sessions.agent = family.agent)
        )
        SELECT * FROM family ORDER BY number""",
        json.dumps(list(numbers)),
    )
    return [StoredSession(*row) for row in rows]


def remove(database: Database, sessions: list[StoredSession], for_good: bool) -> None:
    """Unless it is `for_good`, they return when their folder is no longer excluded."""
    ids = [session.id for session in sessions]
    sources = {session.source for session in sessions}
    with database:
        for session in sessions:
            owner = session.agent if for_good else tombstones.EXCLUDED
            tombstones.add(database, owner, session.id)
            database.execute("DELETE FROM sessions WHERE number = ?", (session.number,))
            # A backup of a log is a source of its own, with its own cursor.
            holding = "SELECT source FROM cursors WHERE instr(cursor, CAST(? AS BLOB))"
            sources.update(source for (source,) in database.rows(holding, session.id))
        for source in sources:
            _purge_cursor(database, source, ids)


def drop_inherited_title(database: Database, heir: int, forgotten_titles: list[str]) -> None:
    """A session that we wrote has its source's title in its own log."""
    with database:
        [(heir_id, title, source, steps)] = database.rows(
            "SELECT id, title, source, steps FROM sessions WHERE number = ?", heir
        )
        if title and any(title.rstrip("…") in forgotten for forgotten in forgotten_titles):
            tombstones.add(database, tombstones.TITLE, tombstones.title_name(heir_id, title))
            _blank_in_cursor(database, source, title)
            title = ""
        sql = "UPDATE sessions SET opening = '', title = ? WHERE number = ?"
        database.execute(sql, (title, heir))
        revise(database, heir, steps + 1)  # So its title is indexed again.


def _blank_in_cursor(database: Database, source: int | None, text: str) -> None:
    def blanked(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: blanked(item) for name, item in value.items()}
        if isinstance(value, list):
            return [blanked(item) for item in value]
        return "" if value == text else value

    for (cursor,) in database.rows("SELECT cursor FROM cursors WHERE source = ?", source):
        cursor = msgpack.encode(blanked(msgpack.decode(cursor)))
        database.execute("UPDATE cursors SET cursor = ? WHERE source = ?", (cursor, source))


def _purge_cursor(database: Database, source: int | None, ids: list[str]) -> None:
    cursor = database.value("SELECT cursor FROM cursors WHERE source = ?", source)
    if not cursor or not database.value("SELECT 1 FROM sessions WHERE source = ?", source):
        database.execute("DELETE FROM cursors WHERE source = ?", (source,))
    elif "sessions" in msgpack.decode(cursor):
        purged = without_sessions(cursor, ids)
        database.execute("UPDATE cursors SET cursor = ? WHERE source = ?", (purged, source))
