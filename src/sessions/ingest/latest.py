"""The sessions that belong to a folder: what a command means when it is given no session."""

import os
from typing import NamedTuple

from sessions import renames
from sessions.model.session import Session
from sessions.projects import contains, is_local, project_of, top_of
from sessions.store import work_trees
from sessions.store.history import History

_CANDIDATES = 200
_WANTED = 10
_TOP_LEVEL = "relation != 'subagent'"


class Nearest(NamedTuple):
    sessions: list[Session]  # Newest first.
    in_other_worktree: bool = False


def nearest_sessions(history: History, folder: str) -> Nearest:
    """The sessions whose work is in this work tree, else those that are closest to it."""
    top = top_of(folder)
    project = project_of(top)
    candidates = _candidates(history, top, project)
    passed_through = []
    own: list[Session] = []
    for session in candidates:
        tops = _tops(history, session)
        if tops and _is_at_home_in(top, tops):
            own.append(session)
        elif top in tops:
            passed_through.append(session)
        if len(own) == _WANTED:
            break
    found = own or passed_through or _of_former_names(history, top)
    if found:
        return Nearest(found[:_WANTED])
    if others := history.sessions(project=project, limit=_WANTED):
        return Nearest(others, in_other_worktree=top not in map(_start, others))
    return Nearest(_of_folder_above(history, project))


def former_projects(history: History, top: str) -> list[str]:
    """What the project at `top` was called before it was renamed or moved."""
    if names := renames.former_names(top):
        return names
    rows = history.database.rows("SELECT DISTINCT project FROM sessions")
    alike = (name for (name,) in rows if _is_alike(name, top) and not os.path.isdir(name))
    return [name for name in alike if _left_files_in(history, name, top)]


def _candidates(history: History, top: str, project: str) -> list[Session]:
    """Sessions that name this very tree come first, so a busy sibling cannot crowd them out."""
    name = top.encode(errors="surrogateescape").decode(errors="replace")
    named = history.where(
        f"""{_TOP_LEVEL} AND (cwd = ?1 OR substr(cwd, 1, length(?2)) = ?2
        OR number IN (SELECT session FROM work_trees WHERE top = ?1))
        ORDER BY updated DESC, number LIMIT ?3""",
        name,
        name + os.sep,
        _CANDIDATES,
    )
    # A log may spell the folder through a link.
    of_project = history.sessions(project=project, limit=_WANTED)
    distinct = {session.number: session for session in named + of_project}
    return sorted(distinct.values(), key=lambda session: -session.updated)


def _tops(history: History, session: Session) -> list[str]:
    """The work trees that it worked in: the one with its result first, and its start last."""
    start = _start(session)
    if not (start and work_trees.has_others(history.database, session.number)):
        return [start]

    from sessions.visits import visits_of

    return [*(visit.top for visit in visits_of(history, session)), start]


def _start(session: Session) -> str:
    return top_of(session.cwd) if is_local(session.cwd) else ""


def _is_at_home_in(top: str, tops: list[str]) -> bool:
    """Work in a nested repository, but not in a worktree, also belongs to the tree around it."""
    result = tops[0]
    is_nested = tops[-1] == top and contains(top, result) and project_of(result) != project_of(top)
    return result == top or is_nested


def _of_former_names(history: History, top: str) -> list[Session]:
    sessions = [
        session
        for name in former_projects(history, top)
        for session in history.sessions(project=name, limit=_WANTED)
    ]
    return sorted(sessions, key=lambda session: -session.updated)


def _of_folder_above(history: History, project: str) -> list[Session]:
    return history.where(
        f"""substr(?1, 1, length(project) + 1) = project || ?2 AND project != ?3 AND {_TOP_LEVEL}
        ORDER BY length(project) DESC, updated DESC LIMIT ?4""",
        project,
        os.sep,
        os.path.realpath(os.path.expanduser("~")),
        _WANTED,
    )


def _is_alike(old: str, new: str) -> bool:
    """A rename keeps the parent folder, and a move the name."""
    pairs = zip(os.path.split(old), os.path.split(new), strict=True)
    return is_local(old) and any(one == other for one, other in pairs)


def _left_files_in(history: History, project: str, top: str) -> bool:
    from sessions.workspace import holds_edits

    return any(
        holds_edits(history, session, top + session.cwd.removeprefix(project))
        for session in history.sessions(project=project, limit=_WANTED)
        if contains(project, session.cwd)
    )
