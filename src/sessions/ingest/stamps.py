"""Stamps that change when a log, or the way in which logs are found, does."""

import os
from stat import S_ISFIFO

from sessions import __version__, debug
from sessions.indexers import plugins
from sessions.settings import Settings
from sessions.store.database import Database

GONE = "gone"
# Of several files with one key, the later ones are stored under the key, this, and a number.
RIVAL = "\n"


def stamp_of(files: list[str] | list[bytes]) -> tuple[str, int, float]:
    """What tells a change in these files, the size of the first, and the latest time among them."""
    stamp = ""
    size = 0
    modified = 0.0
    for path in files:
        try:
            stat = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            if not stamp:
                return GONE, 0, 0.0
            stamp += "-"
        except OSError:
            debug.log_unless_missing()
            stamp += "?"
        else:
            if S_ISFIFO(stat.st_mode):  # Opening a pipe would wait for ever.
                return GONE, 0, 0.0
            size = size if stamp else stat.st_size
            modified = max(modified, stat.st_mtime)
            stamp += f"{stat.st_size}:{stat.st_mtime_ns}:{stat.st_ctime_ns} "
    return stamp, size, modified


def circumstances(settings: Settings, variables: list[str]) -> str:
    """All but the folders themselves that decides which logs are found, and how they are read."""
    installed = os.stat(
        os.path.join(os.path.dirname(os.path.dirname(__file__)), "indexers")
    ).st_mtime_ns
    values = [os.environ.get(name) for name in variables]
    program = (__version__, installed, plugins.saved())
    return ascii((program, os.path.expanduser("~"), settings.homes, settings.exclude, values))


def projects_stamp(database: Database) -> str:
    """What tells that an agent which keeps its logs in projects has a new folder to look in."""
    return ascii((os.getcwd(), database.value("SELECT count(DISTINCT cwd) FROM sessions")))
