"""Where a session's files are on this machine. The folder that its log names may be gone, or another project's."""

import ntpath
import os
import posixpath
import re
from typing import NamedTuple

from sessions import git
from sessions.errors import SessionsError
from sessions.model.session import SessionInfo
from sessions.projects import is_local, top_of, under
from sessions.repository import Repository

_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_URL_START = re.compile(r"^(?:[a-z+]+://)?(?:[^/@]*@)?")


class WorkspaceError(SessionsError):
    """The session's folder is not here, or holds something else by now."""


class Workspace(NamedTuple):
    root: str  # The real path of the work tree's top, else of `folder`.
    folder: str  # What stands for the session's own folder here: run and launch in this one.
    logged: str  # The session's folder as its log gives it.

    @property
    def repository(self) -> Repository:
        return Repository(self.root)

    def relative(self, path: str, cwd: str = "") -> str | None:
        """A path from the log, as a `/`-separated one under the root. None if it lies outside."""
        style = ntpath if _WINDOWS_PATH.match(self.logged) else posixpath
        logged = style.join(self.logged, cwd, path)
        try:
            local = os.path.join(self.folder, *style.relpath(logged, self.logged).split(style.sep))
        except ValueError:  # On another drive.
            return None
        if "\0" in local or path.startswith("~"):
            return None
        for candidate in (
            os.path.normpath(local),
            logged,
        ):  # The log may spell the root through a link.
            if os.path.isabs(candidate) and (inside := under(self.root, candidate)) is not None:
                return inside
        return None

    def locate(self, path: str, cwd: str = "") -> str | None:
        """A path from the log, as an absolute one here. None if it lies outside the workspace."""
        inside = self.relative(path, cwd)
        return None if inside is None else os.path.normpath(os.path.join(self.root, inside))


def workspace_of(session: SessionInfo, chosen: str | None = None) -> Workspace:
    """The session's workspace, in the folder that the person chose, else in its own if that is still the project."""
    if chosen is not None:
        folder = os.path.realpath(os.path.expanduser(chosen))
        if not os.path.isdir(folder):
            raise WorkspaceError(f"{chosen} is not a folder.")
        return Workspace(top_of(folder), folder, session.cwd or folder)
    advice = "On the command line, --workspace FOLDER says where the project is."
    if not session.cwd:
        raise WorkspaceError(f"The log does not say which folder the session ran in. {advice}")
    if not is_local(session.cwd) or not os.path.isdir(session.cwd):
        raise WorkspaceError(
            f"The session ran in {session.cwd}, which is not on this machine. {advice}"
        )
    workspace = as_logged(session)
    if not _same_repository(session, workspace.repository):
        raise WorkspaceError(
            f"{session.cwd} no longer holds the repository that the session ran in. {advice}"
        )
    return workspace


def find_workspace(session: SessionInfo, chosen: str | None = None) -> Workspace | None:
    """The same, for callers that can do without one. A chosen folder must still exist."""
    try:
        return workspace_of(session, chosen)
    except WorkspaceError:
        if chosen is not None:
            raise
        return None


def as_logged(session: SessionInfo) -> Workspace:
    """The folder that the log names, unchecked."""
    return Workspace(top_of(session.cwd), os.path.realpath(session.cwd), session.cwd)


def _same_repository(session: SessionInfo, repository: Repository) -> bool:
    """Either sign is enough: commits get rewritten, and remotes get renamed."""
    if not (session.commit or session.remote) or not git.installed():
        return True
    if session.commit and repository.resolve(session.commit):
        return True
    return _address(session.remote) in map(_address, repository.remotes())


def _address(url: str) -> str:
    """The same text for a repository's ssh and https URLs."""
    return _URL_START.sub("", url.lower()).replace(":", "/").rstrip("/").removesuffix(".git")
