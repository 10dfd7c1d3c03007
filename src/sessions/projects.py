"""Which project a folder belongs to."""

import os
from collections.abc import Sequence
from functools import lru_cache

from sessions import debug


def is_local(folder: str) -> bool:
    """Whether a path from a log can be looked up here. A Windows path on Linux cannot."""
    try:
        return os.path.isabs(folder) and b"\0" not in os.fsencode(folder)
    except UnicodeEncodeError:
        return False


@lru_cache(maxsize=1024)
def project_of(folder: str) -> str:
    """The main folder of the repository that holds `folder`, through any worktree; else itself."""
    if not is_local(folder):
        return folder
    top = top_of(folder)
    project = _main_worktree(top) or top
    # As a log spells a name with a bad byte.
    return project.encode(errors="surrogateescape").decode(errors="replace")


def top_of(folder: str) -> str:
    """The real path of the work tree that holds `folder`; else of `folder` itself."""
    real = top = os.path.realpath(folder)
    home = os.path.realpath(os.path.expanduser("~"))
    while not is_work_tree(top):
        parent = os.path.dirname(top)
        if parent in (top, home):  # A repository of dotfiles does not make everything one project.
            return real
        top = parent
    return top


def is_work_tree(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def temporary_folder() -> str:
    chosen = os.environ.get("TMPDIR") or os.environ.get("TEMP")
    return os.path.realpath(chosen or "/tmp")


def is_temporary(path: str) -> bool:
    """Whether it lies in a folder for temporary files, other than in a home that is there."""
    home = os.path.realpath(os.path.expanduser("~"))
    folders = (temporary_folder(), "/tmp", "/private/tmp", "/var/tmp", "/dev")
    return any(
        contains(folder, path) and not (contains(folder, home) and contains(home, path))
        for folder in folders
    )


def remote_address(url: str) -> str:
    """The same text for a repository's ssh and https URLs."""
    place = url.lower().rpartition("://")[2]
    host, slash, path = place.partition("/")
    name, _, owner = host.rpartition("@")[2].partition(":")
    parts = (name, "" if owner.isdecimal() else owner, path if slash else "")
    return "/".join(filter(None, parts)).rstrip("/").removesuffix(".git")


def contains(folder: str, path: str) -> bool:
    folder = os.path.normcase(os.path.normpath(folder))
    path = os.path.normcase(os.path.normpath(path))
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def is_excluded(folder: str, excluded: Sequence[str]) -> bool:
    """Whether `folder`, or the project that it is a worktree of, lies in an excluded folder."""
    if not excluded or not folder:
        return False

    from sessions.exclusion import excluded_folder

    real = os.path.realpath(folder) if is_local(folder) else folder
    return any(excluded_folder(place, excluded) for place in {folder, real, project_of(folder)})


def under(root: str, path: str) -> str | None:
    """`path` relative to the real folder `root`, with `/`; None if it lies elsewhere.

    If `path` is itself a link, it is not followed.
    """
    parent, name = os.path.split(os.path.normpath(path))
    real = os.path.join(os.path.realpath(parent), name)
    return os.path.relpath(real, root).replace(os.sep, "/") if contains(root, real) else None


def _main_worktree(top: str) -> str | None:
    try:
        with open(os.path.join(top, ".git"), "rb") as link:
            private = os.fsdecode(link.readline().removeprefix(b"gitdir:").strip())
    except OSError:
        debug.log_unless_missing()
        return None
    worktrees = os.path.dirname(os.path.normpath(os.path.join(top, private)))
    if os.path.basename(worktrees) != "worktrees":  # A submodule is a project of its own.
        return None
    common = os.path.dirname(worktrees)
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common
