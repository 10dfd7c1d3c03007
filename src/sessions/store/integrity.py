"""Looks through the whole history for damage."""

import apsw

from sessions import debug
from sessions.store.compression import DamagedError, decompressed
from sessions.store.database import Database


def file_damage(database: Database) -> str:
    """What SQLite finds wrong with the file. Empty if nothing."""
    try:
        verdict = str(database.value("PRAGMA quick_check(1)"))
    except apsw.CorruptError as error:
        debug.log_error()
        return str(error)
    return "" if verdict == "ok" else verdict


def damaged_sessions(database: Database) -> list[str]:
    """The ids of those with a block that fails its checksum."""
    damaged = set()
    for session_id, packed in database.execute(
        "SELECT id, events FROM blocks JOIN sessions ON number = session"
    ):
        try:
            decompressed(packed)
        except DamagedError:
            debug.log_error()
            damaged.add(session_id)
    return sorted(damaged)
