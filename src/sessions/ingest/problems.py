"""The records and logs that could not be read."""

from typing import NamedTuple

from sessions.ingest.stamps import GONE
from sessions.store.database import Database


class UnreadRecords(NamedTuple):
    description: str
    records: int
    logs: int
    example: str  # A log, and the line where it is known.


def unread_records(database: Database, agent: str | None = None) -> list[UnreadRecords]:
    """The unread records, grouped by what is wrong with them, the commonest first."""
    rows = database.rows(
        """SELECT description, sum(count), count(*), max(source), files, line FROM problems
        JOIN sources ON number = source WHERE coalesce(agent = ?, 1) GROUP BY 1 ORDER BY 2 DESC""",
        agent,
    )
    return [
        UnreadRecords(description, records, logs, f"{_log(files)}:{line}" if line else _log(files))
        for description, records, logs, _, files, line in rows
    ]


def unread_logs(database: Database, agent: str | None = None) -> list[tuple[str, str]]:
    """Each log that still exists and whose reading failed, with the reason."""
    of_agent = "agent = ?1" if agent else "?1 IS NULL"  # In this form, the index serves.
    rows = database.rows(
        f"""SELECT files, failure FROM sources
        WHERE {of_agent} AND failure != '' AND stamp != ?2 ORDER BY number""",
        agent,
        GONE,
    )
    return [(_log(files), failure) for files, failure in rows]


def _log(files: bytes) -> str:
    return files.partition(b"\0")[0].decode(errors="replace")
