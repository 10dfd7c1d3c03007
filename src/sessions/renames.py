"""Recognises a project under a new name. A move keeps each file's time and inode; a copy does not.

The landmarks of a project lie beside its checkpoints. Hooks load this, so it imports little.
"""

import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from sessions import atomic, debug, folders
from sessions.projects import top_of

_FILE = "landmarks.json"
_COUNT = 6
_SEARCHED = 200


class Landmark(NamedTuple):
    path: str
    modified: int
    inode: int
    device: int

    def is_in(self, root: str) -> bool:
        """A move to another disk cannot keep the inode."""
        found = _landmark(root, self.path)
        if found is None or found.modified != self.modified:
            return False
        return found.inode == self.inode or found.device != self.device


class Known(NamedTuple):
    root: str
    former: list[str]  # The roots that it had before.
    landmarks: list[Landmark]

    def is_at(self, root: str) -> bool:
        return any(landmark.is_in(root) for landmark in self.landmarks)


def remember(store_folder: str, root: str, former_root: str = "") -> None:
    """Note a few old files of the project, unless those that were noted still stand."""
    known = _read(store_folder) or Known(former_root or root, [], [])
    standing = known.landmarks and all(mark.is_in(root) for mark in known.landmarks)
    if known.root == root and standing:
        return
    former = [name for name in (*known.former, known.root) if name != root]
    if landmarks := _oldest_files(root) or known.landmarks:
        content = json.dumps(Known(root, former, landmarks)).encode()
        atomic.write(os.path.join(store_folder, _FILE), content)


def new_name(folder: str) -> str | None:
    """Where a folder that is gone lies now, if its project has checkpoints and was moved."""
    for known in _all_known():
        for old in (known.root, *known.former):
            if f"{folder}{os.sep}".startswith(old + os.sep) and not os.path.isdir(old):
                root = known.root if os.path.isdir(known.root) else search(old, known.is_at)
                if root:
                    return root + folder.removeprefix(old)
    return None


def former_names(root: str) -> list[str]:
    """The roots, all gone by now, that the project at `root` had before. Newest first."""
    for known in _all_known():
        moved_here = not os.path.isdir(known.root) and known.is_at(root)
        if moved_here or (known.root == root and known.former):
            names = (known.root, *reversed(known.former))
            return [name for name in names if not os.path.isdir(name)]
    return []


def search(old: str, is_it: Callable[[str], bool]) -> str | None:
    """Looks at the current project, then beside the old folder. Two that match there are none."""
    with debug.suppress(OSError):
        folder = os.getcwd()
        top = top_of(folder)
        for here in (top, *_folders_above(top)):
            if is_it(here):
                return here
    found = [folder for folder in _subfolders(os.path.dirname(old)) if is_it(folder)]
    return found[0] if len(found) == 1 else None


def _all_known() -> Iterator[Known]:
    for store_folder in _subfolders(folders.private("data", "checkpoints")):
        if known := _read(store_folder):
            yield known


def _read(store_folder: str) -> Known | None:
    try:
        with open(os.path.join(store_folder, _FILE), "rb") as file:
            root, former, landmarks = json.load(file)
        return Known(root, former, [Landmark(*landmark) for landmark in landmarks])
    except (OSError, ValueError, TypeError):
        debug.log_unless_missing()
        return None


def _oldest_files(root: str) -> list[Landmark]:
    found: list[Landmark] = []
    waiting = [""]
    for folder in waiting:
        with debug.suppress(OSError):
            for name in os.listdir(os.path.join(root, folder))[:_SEARCHED]:
                if landmark := _landmark(root, folder + name):
                    found.append(landmark)
                elif not os.path.islink(os.path.join(root, folder, name)):
                    waiting.append(f"{folder}{name}/")
        if len(found) >= _COUNT or len(waiting) > _SEARCHED:
            break
    return sorted(found, key=lambda landmark: landmark.modified)[:_COUNT]


def _landmark(root: str, path: str) -> Landmark | None:
    try:
        info = os.lstat(os.path.join(root, path))
    except OSError:
        debug.log_unless_missing()
        return None
    if not stat.S_ISREG(info.st_mode):
        return None
    return Landmark(path, info.st_mtime_ns, info.st_ino, info.st_dev)


def _subfolders(folder: str) -> Iterable[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        debug.log_unless_missing()
        return []


def _folders_above(folder: str) -> Iterator[str]:
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder
