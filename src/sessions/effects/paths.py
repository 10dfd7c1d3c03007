"""Paths from a log, which may come from any system. Nothing here looks at the disk."""

import posixpath
from functools import lru_cache

from sessions.effects.arguments import UNKNOWN


def is_absolute(path: str) -> bool:
    """Whether a path starts at the root, the home folder or an unknown variable."""
    return path.startswith(("/", "~", UNKNOWN)) or path[1:3] == ":/"


def join(folder: str, path: str) -> str:
    """`path` as seen from `folder`, with `/` between its parts. Empty if both are."""
    path = path.replace("\\", "/")
    if folder and not is_absolute(path):
        path = folder.replace("\\", "/") + "/" + path
    return posixpath.normpath(path) if path else ""


@lru_cache(maxsize=4096)
def locate(root: str, folder: str, path: str) -> str:
    """`path` relative to `root` if it lies there (the root itself is "."), else absolute."""
    root = join("", root)
    whole = join(join(root, folder), path) or "."
    if whole.startswith("~/"):
        whole = _home_of(root) + whole[1:]
    start = whole[: len(root)]
    rest = whole[len(root) :]
    is_windows = root[1:2] == ":"
    starts_at_root = start == root or (is_windows and start.lower() == root.lower())
    if root and starts_at_root and (rest[:1] in ("", "/") or root == "/"):
        return rest.lstrip("/") or "."
    return whole


def _home_of(root: str) -> str:
    """The home folder that `root` lies in, or "~" if its path does not tell."""
    depth = 2 if root.startswith("/root") else 3
    home = "/".join(root.split("/")[:depth])
    return home if home.startswith(("/home/", "/Users/", "/root")) else "~"


def is_within(path: str, folder: str) -> bool:
    """Both as `locate` gives them."""
    return (
        path == folder or path.startswith(folder + "/") or (folder == "." and not is_absolute(path))
    )
