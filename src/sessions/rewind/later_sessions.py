"""Finds the sessions that may have built on what a rewind takes back."""

from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.projects import project_of
from sessions.rewind.alignment import Alignment
from sessions.rewind.calls import Call, steps_of
from sessions.rewind.model import Plan

_SESSIONS_READ = 20
_SESSIONS_NAMED = 3
_PATHS_NAMED = 3


def about_later_sessions(main: Alignment, plan: Plan) -> list[str]:
    warnings = []
    for part in plan.parts:
        alignment = next(tree for tree in main.trees if tree.store.root == part.store.root)
        keys = {call for entry in part.changes for call in entry.calls}
        starts = [
            call.start for call in alignment.all_steps if call.event.key in keys and call.start
        ]
        if starts:
            paths = [entry.path for entry in part.entries]
            sessions = _active_since(alignment, min(starts))
            warnings += [_warning(alignment, session, min(starts), paths) for session in sessions]
    return list(filter(None, warnings))[:_SESSIONS_NAMED]


def _active_since(alignment: Alignment, moment: float) -> list[Session]:
    history = alignment.history
    projects = {alignment.session.project, project_of(alignment.store.root)}
    sessions = [
        session
        for project in projects
        for session in history.sessions(project=project, limit=_SESSIONS_READ)
    ]
    return [
        session
        for session in sessions
        if session.updated > moment and session.id not in alignment.family_ids
    ]


def _warning(alignment: Alignment, session: Session, since: float, paths: list[str]) -> str:
    """Empty unless the session changed this work tree, or read one of the paths, after `since`."""
    calls = [
        call
        for call in steps_of(alignment.history, session, alignment.workspace)
        if (call.start or 0) > since and not call.event.inherited and not call.idle
    ]
    used = [path for path in paths if any(_uses(call, path) for call in calls)]
    if not used and not any(_changes(alignment, call) for call in calls):
        return ""
    what = "changed files here since"
    if used:
        more = " and more" if len(used) > _PATHS_NAMED else ""
        what = f"used {', '.join(used[:_PATHS_NAMED])}{more}"
    return (
        f'A later session, {session.id} ({session.agent}, "{one_line(session.title, 50)}"), '
        f"{what}. It may have built on what is being taken back."
    )


def _uses(call: Call, path: str) -> bool:
    if call.event.kind is Kind.READ:
        return call.read_path == path
    return call.mentions(path)


def _changes(alignment: Alignment, call: Call) -> bool:
    if call.targets:
        return True
    ran_here = call.event.kind is Kind.COMMAND and call.relative(".") is not None
    if not (ran_here and call.may_write):
        return False
    trees = {saved.tree for saved in alignment.checkpoints if saved.call == call.event.key}
    return len(trees) != 1  # With no checkpoints, it may have.
