"""Removes sessions from every file of ours, down to the bytes. The agents' own logs are not ours to touch."""

import json

from sessions import settings
from sessions.handoff.saved import forget_packets
from sessions.indexers.base.reader import without_sessions
from sessions.ingest.workers import turn
from sessions.ledger.cache import Cache
from sessions.model.batch import Amend
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.projects import is_excluded
from sessions.rewind import change_index
from sessions.search import indexing, layout
from sessions.store import own_words, writer
from sessions.store.database import Database
from sessions.store.history import History

_FAMILY = """
    WITH RECURSIVE family (number, id) AS (
        SELECT number, id FROM sessions WHERE number IN (SELECT value FROM json_each(?))
        UNION
        SELECT sessions.number, sessions.id FROM sessions JOIN family
        ON (parent = family.id AND relation = 'subagent') OR copy_of = family.id
    )
    SELECT number, agent, id, source, parent FROM sessions WHERE number IN (SELECT number FROM family)
"""


def excluded_sessions(history: History) -> list[Session]:
    """Those that were stored before their project was excluded."""
    excluded = settings.load().exclude
    return (
        [each for each in history.sessions(subagents=True) if is_excluded(each.cwd, excluded)]
        if excluded
        else []
    )


def relatives(history: History, ids: list[str]) -> list[Session]:
    """Forks and handoffs. They are sessions of their own, whose logs may repeat some of what is forgotten."""
    return history.where(
        "parent IN (SELECT value FROM json_each(?)) AND relation != 'subagent'", json.dumps(ids)
    )


def forget(history: History, sessions: list[Session], for_good: bool = True) -> list[str]:
    """Remove them with their subagents and imported copies, and return all those ids.

    The history goes last, so that an interrupted run can simply be repeated.
    """
    database = history.database
    with turn(backlog=True, wait=True):
        family = database.rows(_FAMILY, str([session.number for session in sessions]))
        numbers = [row[0] for row in family]
        ids = [row[2] for row in family]
        _purge_index(layout.open_index(database), numbers)
        parents = [parent.number for *_, name in family if (parent := history.find(name))]
        heirs = [heir for heir in relatives(history, ids) if heir.relation == "handoff"]
        for heir in heirs:
            packets = history.events_at(
                heir.number, history.outline(heir.number).steps(Kind.HANDOFF)
            )
            writer.add_event(
                history,
                heir,
                *(Amend(packet.key, {"text": own_words.FORGOTTEN}) for packet in packets),
            )
            database.execute("UPDATE sessions SET opening = '' WHERE number = ?", (heir.number,))
        Cache(history).forget([*numbers, *parents, *(heir.number for heir in heirs)])
        for session in filter(None, map(history.session, numbers)):
            for (packet_id,) in database.rows(
                "SELECT id FROM packets WHERE session = ?", session.number
            ):
                own_words.bury(database, packet_id)
            forget_packets(history, session)
        with database:
            if for_good:
                database.executemany(
                    "INSERT OR IGNORE INTO tombstones VALUES (?, ?)", [row[1:3] for row in family]
                )
            database.executemany(
                "DELETE FROM sessions WHERE number = ?", [(number,) for number in numbers]
            )
            for source in {row[3] for row in family}:
                _purge_cursor(database, source, ids)
        change_index.discard()
        database.compact()
    return ids


def _purge_index(index: Database, numbers: list[int]) -> None:
    """A deleted document's words stay in FTS5's segments until those are merged."""
    ranges = [
        (layout.document_id(number, 0), layout.document_id(number + 1, 0)) for number in numbers
    ]
    with index:
        for tier in (layout.TALK, layout.NOISE):
            indexing.remove(index, tier, ranges)
            index.execute(f"INSERT INTO {tier} ({tier}) VALUES ('optimize')")
    index.compact()


def _purge_cursor(database: Database, source: int | None, ids: list[str]) -> None:
    cursor = database.value("SELECT cursor FROM cursors WHERE source = ?", source)
    if cursor and database.value("SELECT 1 FROM sessions WHERE source = ?", source):
        database.execute(
            "UPDATE cursors SET cursor = ? WHERE source = ?",
            (without_sessions(cursor, ids), source),
        )
    else:
        database.execute("DELETE FROM cursors WHERE source = ?", (source,))
