"""The work trees that a session changed, each with its store of checkpoints."""

import os
from typing import NamedTuple

from sessions import debug, renames, settings
from sessions.checkpoints import catalog
from sessions.checkpoints.model import EMPTY_TREE
from sessions.checkpoints.store import Store, stored_roots
from sessions.model.session import Session
from sessions.projects import is_excluded, is_local
from sessions.repository import Repository, RepositoryError
from sessions.store.history import History
from sessions.workspace import Workspace, WorkspaceError, as_logged, workspaces_of


class LocatedStore(NamedTuple):
    workspace: Workspace
    store: Store


def places_of(history: History, session: Session, chosen: str | None = None) -> list[LocatedStore]:
    """The main one first. A work tree that is gone counts if hooks took checkpoints in it."""
    try:
        workspaces = workspaces_of(history, session, chosen)
    except RepositoryError:  # Checkpoints do not need the repository.
        debug.log_error()
        workspaces = [as_logged(session)]
    except WorkspaceError:
        if chosen is not None or not _is_vouched_for(history, session):
            raise
        workspaces = [as_logged(session)]
    excluded = settings.load().exclude
    workspaces[1:] = [other for other in workspaces[1:] if not is_excluded(other.root, excluded)]
    places = {place.store.root: place for place in map(_with_store, workspaces)}
    if chosen is None:
        for root in stored_roots():
            if root not in places and catalog.has_steps_of(root, session.id, session.started):
                present = renames.new_name(root) or root
                store = Store.holding(present) if present != root else Store(root)
                places.setdefault(
                    present, LocatedStore(Workspace(present, present, root, session.cwd), store)
                )
    return list(places.values())


def locate(history: History, session: Session, chosen: str | None = None) -> LocatedStore:
    return places_of(history, session, chosen)[0]


def ancestors(history: History, session: Session) -> set[str]:
    """Hooks report a subagent's calls under its root's id, and a fork's under its parent's."""
    return {
        member.parent
        for member in history.lineage(session)
        if member.relation in ("subagent", "fork")
    }


def _with_store(workspace: Workspace) -> LocatedStore:
    store = Store.holding(workspace.folder)
    below = workspace.folder.removeprefix(store.root)
    if is_local(workspace.logged) and not os.path.isdir(workspace.logged):
        store.take_over(os.path.realpath(workspace.logged).removesuffix(below))
    return LocatedStore(workspace._replace(root=store.root), store)


def _is_vouched_for(history: History, session: Session) -> bool:
    """Our own checkpoints vouch for a folder that a step deleted, or whose `.git` is gone."""
    if not is_local(session.cwd):
        return False
    store = Store.holding(session.cwd)
    ids = {session.id, *ancestors(history, session)}
    own = [checkpoint for checkpoint in catalog.checkpoints(store) if checkpoint.session in ids]
    if not own or Repository(store.root):
        return False
    # A folder that went while no step ran may have been moved, and is not to be made again.
    went_in_a_step = own[-1].kind == "before" or any(saved.tree == EMPTY_TREE for saved in own)
    return os.path.isdir(store.root) or went_in_a_step
