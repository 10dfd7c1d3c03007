"""Where rollouts lie. A thread may span several files, plain or compressed, live or archived."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from sessions import debug
from sessions.indexers.base.records import read_ends, records_in
from sessions.indexers.base.scan import Scan, Source

TITLES = "session_index.jsonl"
_FOLDERS = ("sessions/*/*/*", "sessions", "archived_sessions")
_NAME = re.compile(
    r"rollout-(?:\d{4}-\d\d-\d\d(?:T[\d-]{8})?-)?(.+?)(?:_([0-9a-f-]{36}))?\.json(?:l|l\.zst)?"
)
_RECENTLY_TITLED = 16
_ATTACHMENT_BYTES = 256 << 10


def find(root: str, scan: Scan) -> Iterator[Source]:
    threads: defaultdict[str, list[str]] = defaultdict(list)
    rivals = []
    for first, *others in _by_id(root, scan).values():
        threads[ids(first)[0]].append(first)
        rivals += [Source(ids(path)[0], path) for path in others if len(set(ids(path))) == 1]
    # Were the titles a companion of every thread, each new title would have them all opened again.
    index = os.path.join(root, TITLES)
    scan.watch(index)
    titled = list(titles(root))[-_RECENTLY_TITLED:]
    for thread, paths in threads.items():
        first, *later = sorted(paths, key=os.path.basename)
        yield Source(thread, first, (*later, index) if thread in titled else tuple(later))
    yield from rivals


def rollouts(root: str, scan: Scan) -> dict[str, str]:
    """Each file by its own id."""
    return {own: paths[0] for own, paths in _by_id(root, scan).items()}


def attachment(rollout: str, logged_path: str) -> str:
    """A pasted text that the app saved. No other file is read, whatever a log names."""
    _, found, inside = logged_path.replace("\\", "/").rpartition("/attachments/")
    names = inside.split("/")
    path = os.path.join(root_of(rollout), "attachments", *names)
    if not found or ".." in names or not path.endswith(".txt") or not os.path.isfile(path):
        return ""
    return read_ends(path, _ATTACHMENT_BYTES).strip()


def _by_id(root: str, scan: Scan) -> dict[str, list[str]]:
    """A plain file hides its compressed twin, since a resume unpacks and goes on."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for folder in _FOLDERS:
        for path in scan.glob(root, f"{folder}/rollout-*.json*"):
            own = ids(path)[1]
            if own and path.removesuffix(".zst") not in found[own]:
                found[own].append(path)
    return {
        own: sorted(paths, key=lambda path: not path.endswith(".jsonl"))
        for own, paths in found.items()
    }


def ids(path: str) -> tuple[str, str]:
    """The id of the thread, and that of the file."""
    name = _NAME.fullmatch(os.path.basename(path))
    return (name[1], name[2] or name[1]) if name else ("", "")


def root_of(path: str) -> str:
    folder = os.path.dirname(path)
    while os.path.basename(folder) not in ("sessions", "archived_sessions", ""):
        folder = os.path.dirname(folder)
    return os.path.dirname(folder)


def titles(root: str) -> dict[str, str]:
    """Titles by thread, with the most recently named thread last."""
    path = os.path.join(root, TITLES)
    try:
        stat = os.stat(path)
        return _titles(path, stat.st_mtime_ns, stat.st_size)
    except OSError:
        debug.log_unless_missing()
        return {}


@lru_cache(maxsize=4)
def _titles(path: str, *_stamp: int) -> dict[str, str]:
    named: dict[str, str] = {}
    for record in records_in(path):
        thread = str(record.get("id"))
        named.pop(thread, None)
        named[thread] = record.get("thread_name") or ""
    return named
