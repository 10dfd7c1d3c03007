"""Removes sessions from every file of ours, down to the bytes. The agents' logs are not touched."""

import json
import shutil
from contextlib import suppress
from typing import Any

from msgspec import msgpack

from sessions import folders, settings
from sessions.handoff.saved import forget_packets
from sessions.hooks import traces
from sessions.indexers.base.reader import without_sessions
from sessions.ingest.discover import reconsider_excluded
from sessions.ingest.excluded_work import enters_excluded
from sessions.ingest.workers import turn
from sessions.ledger.cache import Cache
from sessions.model.batch import Amend
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.projects import is_excluded
from sessions.rewind import change_index
from sessions.running import notes
from sessions.search import indexing, layout
from sessions.store import own_words, tombstones, writer
from sessions.store.compression import DamagedError
from sessions.store.database import Database
from sessions.store.family import walk
from sessions.store.history import History
from sessions.upkeep.dismissals import forget_dismissals

_FAMILY = """
    WITH RECURSIVE family (number, id) AS (
        SELECT number, id FROM sessions WHERE number IN (SELECT value FROM json_each(?))
        UNION
        SELECT sessions.number, sessions.id FROM sessions JOIN family
        ON (parent = family.id AND relation = 'subagent') OR copy_of = family.id
    )
    SELECT number, agent, id, source, parent FROM sessions
    WHERE number IN (SELECT number FROM family)
"""


def excluded_sessions(history: History) -> list[Session]:
    """Those that were stored before their project was excluded, or before they entered one."""
    config = settings.load()
    entries = config.exclude
    with history.database:
        reconsider_excluded(history.database, config)  # So that they return if an entry is removed.
    if not entries:
        return []
    stopped = tombstones.names(history.database, tombstones.EXCLUDED)

    def is_covered(session: Session) -> bool:
        if session.id in stopped or is_excluded(session.cwd, entries):
            return True
        with suppress(DamagedError):
            return enters_excluded(history.events(session.number), session.cwd, entries)
        return False

    return list(filter(is_covered, history.sessions(subagents=True)))


def relatives(history: History, ids: list[str]) -> list[Session]:
    """Forks and handoffs: sessions of their own, whose logs may repeat what is forgotten."""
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
        forgotten = [session for session in map(history.session, numbers) if session]
        heirs = [heir for heir in _heirs(history, forgotten) if heir.number not in numbers]
        with suppress(DamagedError):  # Forgetting is also the way to be rid of a damaged session.
            forget_dismissals(history, forgotten)
        for heir in heirs:
            _blank_packets(history, heir)
            _drop_inherited_title(database, heir, forgotten)
        _purge_index(layout.open_index(database), numbers, heirs)
        # A ledger repeats what its session inherited, and what its subagents did.
        related = [*heirs, *relatives(history, ids)]
        related += [above for session in forgotten for above in history.lineage(session)]
        Cache(history).forget([*numbers, *(session.number for session in related)])
        for session in forgotten:
            _bury_packets(database, session)
            forget_packets(history, session)
            notes.erase(session.agent, session.id)
        for session in [*forgotten, *heirs]:  # The guard's copy of the rules is among these.
            traces.forget(session.agent, session.id)
        with database:
            for _, agent, name, *_ in family:
                tombstones.add(database, agent if for_good else tombstones.EXCLUDED, name)
            database.executemany(
                "DELETE FROM sessions WHERE number = ?", [(number,) for number in numbers]
            )
            # A backup of a log is a source of its own, with its own cursor.
            holding = "SELECT source FROM cursors WHERE instr(cursor, CAST(? AS BLOB))"
            backups = {source for name in ids for (source,) in database.rows(holding, name)}
            for source in {row[3] for row in family} | backups:
                _purge_cursor(database, source, ids)
        change_index.discard()
        database.compact()
    return ids


def _heirs(history: History, sessions: list[Session]) -> list[Session]:
    """Those that the work was handed to, and on from there."""

    def handed_to(member: Session) -> list[Session]:
        return history.where("parent = ? AND relation = 'handoff'", member.id)

    return [heir for session in sessions for heir, depth in walk(session, handed_to) if depth]


def _blank_packets(history: History, heir: Session) -> None:
    """Its packets repeat what it inherited: both those that it received and those made from it."""
    steps = history.outline(heir.number).steps(Kind.HANDOFF)
    packets = history.events_at(heir.number, steps)
    blanks = [Amend(packet.key, {"text": own_words.FORGOTTEN}) for packet in packets]
    writer.add_event(history, heir, *blanks)
    _bury_packets(history.database, heir)
    shutil.rmtree(folders.data("packets", str(heir.number)))


def _drop_inherited_title(database: Database, heir: Session, forgotten: list[Session]) -> None:
    """A session that we wrote has its source's title in its own log."""
    with database:
        [(title, source)] = database.rows(
            "SELECT title, source FROM sessions WHERE number = ?", heir.number
        )
        if title and any(title.rstrip("…") in session.title for session in forgotten):
            tombstones.add(database, tombstones.TITLE, tombstones.title_name(heir.id, title))
            _blank_in_cursor(database, source, title)
            title = ""
        sql = "UPDATE sessions SET opening = '', title = ? WHERE number = ?"
        database.execute(sql, (title, heir.number))
        writer.revise(database, heir.number, heir.steps + 1)  # So its title is indexed again.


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


def _bury_packets(database: Database, session: Session) -> None:
    """Their text must not return when a log that received one is read again."""
    for (packet_id,) in database.rows("SELECT id FROM packets WHERE session = ?", session.number):
        tombstones.add(database, tombstones.PACKET, packet_id)


def _purge_index(index: Database, numbers: list[int], heirs: list[Session]) -> None:
    """A deleted document's words stay in FTS5's segments until those are merged."""
    ranges = [
        (layout.document_id(number, 0), layout.document_id(number + 1, 0)) for number in numbers
    ]
    ranges += [
        (layout.document_id(heir.number, 0), layout.document_id(heir.number, 1)) for heir in heirs
    ]  # Their titles.
    with index:
        for tier in (layout.TALK, layout.NOISE):
            indexing.remove(index, tier, ranges)
            index.execute(f"INSERT INTO {tier} ({tier}) VALUES ('optimize')")
    index.compact()


def _purge_cursor(database: Database, source: int | None, ids: list[str]) -> None:
    cursor = database.value("SELECT cursor FROM cursors WHERE source = ?", source)
    if cursor and database.value("SELECT 1 FROM sessions WHERE source = ?", source):
        # A fork's log names its parent, but its cursor is of the fork alone.
        if "sessions" in msgpack.decode(cursor):
            database.execute(
                "UPDATE cursors SET cursor = ? WHERE source = ?",
                (without_sessions(cursor, ids), source),
            )
    else:
        database.execute("DELETE FROM cursors WHERE source = ?", (source,))
