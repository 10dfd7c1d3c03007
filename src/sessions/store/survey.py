"""Which logs have something new. When none has, this costs one `stat` each and loads no indexer."""

import os
from collections.abc import Collection
from stat import S_ISFIFO
from typing import NamedTuple

from sessions import __version__
from sessions.settings import Settings
from sessions.store.database import Database

GONE = "gone"


class Pending(NamedTuple):
    """A source that has changed since it was last read."""

    number: int
    agent: str
    key: str
    files: list[str]
    unread_bytes: int
    modified: float


def survey(database: Database, settings: Settings, agents: Collection[str] | None = None) -> list[Pending]:
    """The sources to read, newest first."""
    stale = _stale_agents(database, settings)
    if stale is None or stale:
        from sessions.store.discovery import discover

        discover(database, settings, stale if agents is None else agents if stale is None else stale & set(agents))

    pending, gone = [], []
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
                Pending(number, agent, key, files, size_now - size if size_now >= size else size_now, modified)
            )
    if gone:
        with database:
            database.executemany(f"UPDATE sources SET stamp = '{GONE}' WHERE number = ?", gone)
            database.executemany("UPDATE sessions SET archived = 1 WHERE source = ?", gone)
    return sorted(pending, key=lambda source: -source.modified)


def stamp_of(files: list[str] | list[bytes]) -> tuple[str, int, float]:
    """What tells a change in these files, the size of the first, and the latest time among them."""
    stamp, size, modified = "", 0, 0.0
    for path in files:
        try:
            stat = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            if not stamp:
                return GONE, 0, 0.0
            stamp += "-"
        except OSError:
            stamp += "?"
        else:
            if S_ISFIFO(stat.st_mode):  # Opening a pipe would wait for ever.
                return GONE, 0, 0.0
            size = size if stamp else stat.st_size
            modified = max(modified, stat.st_mtime)
            stamp += f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns} "
    return stamp, size, modified


def circumstances(settings: Settings, variables: list[str]) -> str:
    """Everything other than the folders themselves that decides which logs are found, and how they are read."""
    installed = os.stat(os.path.join(os.path.dirname(os.path.dirname(__file__)), "indexers")).st_mtime_ns
    values = [os.environ.get(name) for name in variables]
    return ascii((__version__, installed, os.path.expanduser("~"), settings.homes, settings.exclude, values))


def projects_stamp(database: Database) -> str:
    """What tells that an agent which keeps its logs in projects has a new folder to look in."""
    return ascii((os.getcwd(), database.value("SELECT count(DISTINCT cwd) FROM sessions")))


def _stale_agents(database: Database, settings: Settings) -> set[str] | None:
    """The agents whose folders changed; None if all must be looked for again."""
    meta = dict(database.rows("SELECT name, value FROM meta"))
    if meta.get("circumstances") != circumstances(settings, meta.get("variables", "").split()):
        return None
    projects = projects_stamp(database)
    stale = {name.partition(":")[2] for name, seen in meta.items() if name.startswith("projects:") and seen != projects}
    for agent, path, mtime in database.rows("SELECT agent, path, mtime FROM places"):
        if agent not in stale and _mtime(path) != mtime:
            stale.add(agent)
    return stale


def _mtime(path: bytes) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
