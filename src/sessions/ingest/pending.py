"""Which logs have something new. When none has, this costs one `stat` each and loads no indexer."""

import os
from collections.abc import Collection
from typing import NamedTuple

from sessions.ingest.stamps import GONE, circumstances, projects_stamp, stamp_of
from sessions.settings import Settings
from sessions.store.database import Database


class Pending(NamedTuple):
    """A source that has changed since it was last read."""

    number: int
    agent: str
    key: str
    files: list[str]
    unread_bytes: int
    modified: float


def survey(
    database: Database, settings: Settings, agents: Collection[str] | None = None
) -> list[Pending]:
    """The sources to read, newest first."""
    stale = _stale_agents(database, settings)
    if stale is None or stale:
        from sessions.ingest.discover import discover

        discover(
            database,
            settings,
            stale if agents is None else agents if stale is None else stale & set(agents),
        )

    pending = []
    gone = []
    for number, agent, key, joined, stamp, size in database.rows(
        "SELECT number, agent, key, files, stamp, size FROM sources"
    ):
        if agents is not None and agent not in agents:
            continue
        now, size_now, modified = stamp_of(joined.split(b"\0"))
        if now == stamp:
            continue
        if now == GONE:
            gone.append((number,))
        else:
            files = os.fsdecode(joined).split("\0")
            pending.append(
                Pending(
                    number,
                    agent,
                    key,
                    files,
                    size_now - size if size_now >= size else size_now,
                    modified,
                )
            )
    if gone:
        with database:
            database.executemany(f"UPDATE sources SET stamp = '{GONE}' WHERE number = ?", gone)
            database.executemany("UPDATE sessions SET archived = 1 WHERE source = ?", gone)
    return sorted(pending, key=lambda source: -source.modified)


def _stale_agents(database: Database, settings: Settings) -> set[str] | None:
    """The agents whose folders changed; None if all must be looked for again."""
    meta = dict(database.rows("SELECT name, value FROM meta"))
    if meta.get("circumstances") != circumstances(settings, meta.get("variables", "").split()):
        return None
    projects = projects_stamp(database)
    stale = {
        name.partition(":")[2]
        for name, seen in meta.items()
        if name.startswith("projects:") and seen != projects
    }
    for agent, path, mtime in database.rows("SELECT agent, path, mtime FROM places"):
        if agent not in stale and _mtime(path) != mtime:
            stale.add(agent)
    return stale


def _mtime(path: bytes) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
