"""The record of the packets that we gave out."""

import time

from sessions.store.database import Database


def add(
    database: Database, packet_id: str, *, session: int, step: int, purpose: str, note: str
) -> None:
    database.execute(
        """INSERT INTO packets (id, session, step, purpose, note, created) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET note = excluded.note, created = excluded.created
        WHERE purpose = 'return' AND excluded.note != ''""",
        (packet_id, session, step, purpose, note, time.time()),
    )


def purpose_of(database: Database, packet_id: str) -> str:
    """Empty if we did not issue it."""
    return database.value("SELECT purpose FROM packets WHERE id = ?", packet_id) or ""


def has_restored_since(database: Database, session: int, step: int) -> bool:
    sql = "SELECT 1 FROM packets WHERE session = ? AND purpose = 'restore' AND step >= ?"
    return bool(database.value(sql, session, step))


def first_handoff(database: Database, session: int) -> float | None:
    """When a packet was first made to hand this session on."""
    sql = "SELECT min(created) FROM packets WHERE session = ? AND purpose = 'handoff'"
    created: float | None = database.value(sql, session)
    return created


def returned_step(database: Database, heir: int, reader: str, since: float) -> int:
    """The heir's last step that the session `reader` was told of. A return's note is that id."""
    sql = """SELECT max(step) FROM packets
        WHERE session = ? AND purpose = 'return' AND note = ? AND created >= ?"""
    return database.value(sql, heir, reader, since) or 0


def made_from(database: Database, session: int) -> list[str]:
    rows = database.rows("SELECT id FROM packets WHERE session = ?", session)
    return [packet_id for (packet_id,) in rows]


def remove(database: Database, session: int) -> None:
    database.execute("DELETE FROM packets WHERE session = ?", (session,))
