"""Where rollouts lie. A thread may span several files, each plain or compressed, live or archived."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from sessions.indexers.base.records import records_in
from sessions.indexers.base.scan import Scan, Source

TITLES = "session_index.jsonl"
_FOLDERS = ("sessions/*/*/*", "sessions", "archived_sessions")
_NAME = re.compile(
    r"rollout-(?:\d{4}-\d\d-\d\dT[\d-]{8}-)?(.+?)(?:_([0-9a-f-]{36}))?\.jsonl(?:\.zst)?"
)
_RECENTLY_TITLED = 16


def find(root: str, scan: Scan) -> Iterator[Source]:
    threads: defaultdict[str, list[str]] = defaultdict(list)
    for path in sorted(rollouts(root, scan).values(), key=os.path.basename):
        threads[ids(path)[0]].append(path)
    # Were the titles a companion of every thread, each new title would have them all opened again.
    index = os.path.join(root, TITLES)
    scan.watch(index)
    titled = list(titles(root))[-_RECENTLY_TITLED:]
    for thread, (first, *later) in threads.items():
        yield Source(thread, first, (*later, index) if thread in titled else tuple(later))


def rollouts(root: str, scan: Scan) -> dict[str, str]:
    """Each file by its own id. A plain one outranks its compressed twin, since a resume unpacks and goes on."""
    found: dict[str, str] = {}
    for folder in _FOLDERS:
        for path in scan.glob(root, f"{folder}/rollout-*.jsonl*"):
            own = ids(path)[1]
            if own and (own not in found or found[own].endswith(".zst")):
                found[own] = path
    return found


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
    """By thread, the latest to be named last."""
    path = os.path.join(root, TITLES)
    try:
        stat = os.stat(path)
        return _titles(path, stat.st_mtime_ns, stat.st_size)
    except OSError:
        return {}


@lru_cache(maxsize=4)
def _titles(path: str, *_stamp: int) -> dict[str, str]:
    named: dict[str, str] = {}
    for record in records_in(path):
        thread = str(record.get("id"))
        named.pop(thread, None)
        named[thread] = record.get("thread_name") or ""
    return named
