"""The work trees that a session ran or edited in besides its own, noted as its log is read."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sessions.effects import paths
from sessions.model.batch import Change
from sessions.model.events import Event, Kind, Status
from sessions.projects import is_local, is_work_tree, project_of, top_of
from sessions.store.database import Database

_MAX_DEPTH = 64


def note(database: Database, session: int, start: str, changes: Iterable[Change]) -> None:
    """`start` is the session's own folder."""
    events = (change for change in changes if isinstance(change, Event))
    found = {place for event in events for place in _places(event, start)}
    tops = {_top(folder, start, stood) for folder, stood in found}
    rows = [(session, top, project_of(top)) for top in tops if top]
    if rows:
        database.executemany("INSERT OR IGNORE INTO work_trees VALUES (?, ?, ?)", rows)


def has_others(database: Database, session: int) -> bool:
    return bool(database.rows("SELECT 1 FROM work_trees WHERE session = ? LIMIT 1", session))


def _places(event: Event, start: str) -> Iterator[tuple[str, bool]]:
    """Each folder, and whether the agent itself stood in it."""
    if event.kind not in (Kind.COMMAND, Kind.EDIT) or event.status is Status.REFUSED:
        return
    folder = paths.join(start, event.cwd) if event.cwd else start
    if event.cwd:
        yield folder, True
    for change in event.changes:
        yield paths.join(folder, change.path).rpartition("/")[0], False
    if event.kind is Kind.COMMAND and event.text.startswith("cd "):
        target = event.text[3:300].partition("&&")[0].partition(";")[0].strip().strip("'\"")
        yield os.path.expanduser(paths.join(folder, target)), False


def _top(folder: str, start: str, stood: bool) -> str:
    """Empty if the folder is part of the session's own work tree, or of none."""
    if folder == start:
        return ""
    top = _work_tree_of(folder)
    if top:
        return top if top != _work_tree_of(start) else ""
    is_apart = stood and not paths.is_within(folder, paths.join("", start))
    return folder if is_apart else ""


@lru_cache(maxsize=4096)
def _work_tree_of(folder: str) -> str:
    if not is_local(folder):
        return ""
    parent = os.path.dirname(folder)
    # Most folders share their parent's work tree, which is then looked for only once.
    if _may_share_work_tree(folder, parent) and not is_work_tree(folder):
        return _work_tree_of(parent)
    top = top_of(folder)
    return top if is_work_tree(top) and top.isprintable() else ""


def _may_share_work_tree(folder: str, parent: str) -> bool:
    is_plain = parent != folder and folder.count("/") < _MAX_DEPTH and not os.path.islink(folder)
    return is_plain and not _is_home(parent)


@lru_cache(maxsize=4096)
def _is_home(folder: str) -> bool:
    return os.path.realpath(folder) == os.path.realpath(os.path.expanduser("~"))
