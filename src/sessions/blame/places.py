"""Which logged paths, and which stores, are of the file's project."""

import os
from functools import cache
from typing import NamedTuple

from sessions.checkpoints.store import Store
from sessions.model.session import Session
from sessions.projects import is_local, project_of, top_of, under
from sessions.rewind.change_index import readable_stores
from sessions.store.history import History


class FileLocation(NamedTuple):
    path: str  # Relative to the top of its work tree.
    elsewhere: bool  # That is another worktree of the project.


class Places:
    def __init__(self, root: str) -> None:
        self.root = root
        self.project = project_of(root)
        self._top_of = cache(top_of)

    def of(self, session: Session, cwd: str, path: str) -> FileLocation | None:
        """None for a path of the log that lies in no worktree of the project."""
        absolute = os.path.normpath(os.path.join(session.cwd, cwd, path))
        if not is_local(absolute):
            return None
        top = self._top_of(os.path.dirname(absolute))
        if self._ran_in_removed_worktree(session):
            top = session.cwd
        elif project_of(top) != self.project:
            top = self.root  # A project with no repository has no top to find.
        inside = under(top, absolute)
        return FileLocation(inside, elsewhere=top != self.root) if inside else None

    def other_stores(self, history: History) -> list[Store]:
        """The checkpoint stores of the project's other worktrees, removed ones included."""
        others = [store for store in readable_stores() if store.root != self.root]
        folders = (
            {session.cwd for session in history.sessions(project=self.project)} if others else ()
        )
        return [
            store
            for store in others
            if store.root in folders or project_of(store.root) == self.project
        ]

    def _ran_in_removed_worktree(self, session: Session) -> bool:
        if session.project != self.project or os.path.isdir(session.cwd):
            return False
        inside = under(self.root, session.cwd)
        return inside is None or "worktrees" in inside  # Else it is just a folder that is gone.
