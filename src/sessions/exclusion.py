"""Which folders the config's `exclude` covers. It is loaded only when that has entries."""

import glob
import os
import re
import zlib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import islice
from pathlib import PurePath

from sessions import atomic, folders

_SEARCHED_FOLDERS = 20_000
_VARIABLE = re.compile(r"\$\w|\$\{|%\w+%")


def excluded_folder(path: str, entries: Sequence[str]) -> str | None:
    """The outermost folder that an entry names, and that is `path` or holds it."""
    if not path or not entries:
        return None
    patterns = [
        pattern for entry in entries for pattern in _patterns(entry, os.path.expanduser("~"))
    ]
    parts = _parts(path)
    for length in range(1, len(parts) + 1):
        if any(_matches(pattern, parts[:length]) for pattern in patterns):
            return os.path.join(*PurePath(os.path.normpath(path)).parts[:length])
    return None


def has_match(entry: str, known_folders: Sequence[str]) -> bool:
    """Whether an entry names any folder. One with no fixed depth is searched for briefly."""
    if _existing_folders(entry) or any(excluded_folder(known, [entry]) for known in known_folders):
        return True
    path = _expanded(entry)
    if os.path.isabs(path) and "**" not in path:
        return False
    top = path.partition("**")[0] if os.path.isabs(path) else os.path.expanduser("~")
    waiting = glob.glob(top)
    for folder in islice(waiting, _SEARCHED_FOLDERS):  # Breadth first: the list grows meanwhile.
        if excluded_folder(folder, [entry]):
            return True
        waiting += glob.glob(os.path.join(glob.escape(folder), "*", ""))
    return False


def _existing_folders(entry: str) -> list[str]:
    """The folders on disk that an entry names. Those that need a search with `**` are not found."""
    path = _expanded(entry)
    if not os.path.isabs(path):
        return []
    return [
        found for found in [path, *glob.glob(path, include_hidden=True)] if os.path.isdir(found)
    ]


def with_home(path: str) -> str:
    """`path` with a leading `~` or `$HOME` written out."""
    return os.path.expanduser(re.sub(r"^\$(?:HOME\b|\{HOME\})", "~", path))


@lru_cache(maxsize=256)
def _patterns(entry: str, home: str) -> list[tuple[str, ...]]:
    """The entry as written, and as the links in it resolve. A relative one matches at any depth.

    `home` is only part of the cache's key.
    """
    path = _expanded(entry)
    if not path:
        return []
    if not os.path.isabs(path):
        return [("**", *_parts(path))]
    resolved = [os.path.realpath(found) for found in [path, *_existing_folders(entry)]]
    return list({_parts(spelling) for spelling in [path, *resolved]})


def _parts(path: str) -> tuple[str, ...]:
    return PurePath(os.path.normcase(os.path.normpath(path))).parts


def _matches(pattern: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    if not pattern:
        return not parts
    if pattern[0] == "**":
        return any(_matches(pattern[1:], parts[skipped:]) for skipped in range(len(parts) + 1))
    # A folder may really be called `[old]`.
    if not parts or not (parts[0] == pattern[0] or fnmatchcase(parts[0], pattern[0])):
        return False
    return _matches(pattern[1:], parts[1:])


def _expanded(entry: str) -> str:
    """Agents start hooks without most variables, so what an entry last meant is kept."""
    path = os.path.expanduser(os.path.expandvars(with_home(entry)))
    if not _VARIABLE.search(with_home(entry)):
        return path
    record = os.path.join(folders.private("data", "exclude"), f"{zlib.crc32(entry.encode()):08x}")
    known = ""
    if os.path.exists(record):
        with open(record, "rb") as file:
            known = os.fsdecode(file.read())
    if _VARIABLE.search(path):
        return known or path
    if path != known:
        atomic.write(record, os.fsencode(path))
    return path
