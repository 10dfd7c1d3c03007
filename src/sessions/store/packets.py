"""The record of the packets that we gave out."""

import time

from sessions.store.database import Database


def add(
    database: Database, packet_id: str, *, session: int, step: int, purpose: str, note: str
) -> None:
    database.execute(
        """INSERT OR IGNORE INTO packets (id, session, step, purpose, note, created)
        VALUES (?, ?, ?, ?, ?, ?)""",
        (packet_id, session, step, purpose, note, time.time()),
    )


def purpose_of(database: Database, packet_id: str) -> str:
    """Empty if we did not issue it."""
    return database.value("SELECT purpose FROM packets WHERE id = ?", packet_id) or ""


def has_restored_since(database: Database, session: int, step: int) -> bool:
    sql = "SELECT 1 FROM packets WHERE session = ? AND purpose = 'restore' AND step >= ?"
    return bool(database.value(sql, session, step))


def made_from(database: Database, session: int) -> list[str]:
    rows = database.rows("SELECT id FROM packets WHERE session = ?", session)
    return [packet_id for (packet_id,) in rows]


def remove(database: Database, session: int) -> None:
    database.execute("DELETE FROM packets WHERE session = ?", (session,))
