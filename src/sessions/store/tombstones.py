"""What must not be stored again: forgotten sessions and packets, and work in excluded folders."""

import zlib

from sessions.store.database import Database

# The `agent` of a tombstone is an agent's name for a forgotten session, or else one of these.
PACKET = "packet"
EXCLUDED = "excluded session"
TITLE = "title"  # A forgotten session's, which its heir was given.


def add(database: Database, owner: str, name: str) -> None:
    database.execute("INSERT OR IGNORE INTO tombstones VALUES (?, ?)", (owner, name))


def has(database: Database, owner: str, name: str) -> bool:
    return bool(database.value("SELECT 1 FROM tombstones WHERE agent = ? AND id = ?", owner, name))


def names(database: Database, owner: str) -> list[str]:
    return [name for (name,) in database.rows("SELECT id FROM tombstones WHERE agent = ?", owner)]


def clear(database: Database, owner: str) -> None:
    database.execute("DELETE FROM tombstones WHERE agent = ?", (owner,))


def title_name(session_id: str, title: str) -> str:
    return f"{session_id} {zlib.crc32(title.encode(errors='replace')):08x}"


def is_forgotten(database: Database, session_id: str) -> bool:
    sql = "SELECT 1 FROM tombstones WHERE id = ? AND agent NOT IN (?, ?)"
    return bool(database.value(sql, session_id, PACKET, EXCLUDED))
