"""Changes one path, so that a kill or a racing writer at any moment loses nothing."""

import os
import shutil
import stat

from sessions import debug
from sessions.checkpoints import files
from sessions.checkpoints.model import (
    EXECUTABLE,
    LINK,
    SPECIAL,
    Unknown,
    Version,
    folders_above,
    mode_of,
)
from sessions.checkpoints.objects import Known, blob_id
from sessions.checkpoints.selection import SWAP_PREFIX


def on_disk(path: str) -> Known:
    """The real bytes' version. A folder counts as no file."""
    try:
        mode = os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return Version(LINK, blob_id(os.fsencode(os.readlink(path))))
    if not stat.S_ISREG(mode):
        return None if stat.S_ISDIR(mode) else Unknown(SPECIAL)
    return Version(mode_of(mode), blob_id(files.read(path)))


def obstacle(root: str, path: str) -> str | None:
    """The file or link that stands where a folder above `path` should be."""
    for folder in folders_above(path):
        full = os.path.join(root, folder[:-1])
        if os.path.islink(full) or (os.path.exists(full) and not os.path.isdir(full)):
            return folder[:-1]
    return None


class Swap:
    """`name` is unique to one path of one rewind, so a later run finds what a killed one left."""

    def __init__(
        self, root: str, path: str, name: str, old: Version | None, rescue_to: str
    ) -> None:
        self._root = root
        self._path = path
        self._old = old
        self._rescue_to = rescue_to
        self._full = os.path.join(root, path)
        self._fresh, self._aside = (
            os.path.join(os.path.dirname(self._full), f"{SWAP_PREFIX}{name}.{ending}")
            for ending in ("new", "old")
        )

    def present(self) -> Known:
        return None if obstacle(self._root, self._path) else on_disk(self._full)

    def run(self, new: Version | None, content: bytes, permissions: int | None) -> str:
        """Returns why the path was left alone, or "" once it is `new`."""
        if blocker := obstacle(self._root, self._path):
            return f"{blocker} is not a folder"
        try:
            if new:
                os.makedirs(os.path.dirname(self._full), exist_ok=True)
                write_new(self._fresh, new, content, permissions)
            return self._exchange(new)
        finally:
            self.settle()

    def settle(self) -> None:
        """Leave no temporary file. The old one goes back if its replacement never came."""
        if obstacle(self._root, self._path):
            return
        if os.path.lexists(self._aside):
            intact = on_disk(self._aside) == self._old
            returned = (os.path.lexists(self._fresh) or not intact) and _place(
                self._aside, self._full
            )
            if not returned and not intact and not _same_file(self._aside, self._full):
                os.makedirs(os.path.dirname(self._rescue_to), exist_ok=True)
                shutil.move(self._aside, self._rescue_to)
            files.remove(self._aside)
        files.remove(self._fresh)

    def _exchange(self, new: Version | None) -> str:
        changed = "it changed after the preview"
        if on_disk(self._full) != self._old:
            return changed
        if self._old:
            os.rename(self._full, self._aside)
            if on_disk(self._aside) != self._old:
                return changed
        elif files.is_folder(self._full) and not _remove_hollow(self._full):
            return "a folder with other files is in its place"
        return changed if new and not _place(self._fresh, self._full) else ""


def write_new(path: str, version: Version, content: bytes, permissions: int | None) -> None:
    if version.mode == LINK:
        os.symlink(os.fsdecode(content), path)
        return
    usual = 0o777 if version.mode == EXECUTABLE else 0o666
    mode = usual if permissions is None else 0o600
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    if permissions is not None:
        os.chmod(path, permissions)


def _place(source: str, target: str) -> bool:
    """Give `source` the name `target` too, unless someone got there first."""
    try:
        if os.path.islink(source):
            os.symlink(os.readlink(source), target)
        else:
            os.link(source, target)
    except FileExistsError:
        return False
    except OSError:  # The file system has no hard links.
        debug.log_unless_missing()
        if os.path.lexists(target):
            return False
        os.rename(source, target)
    return True


def _same_file(one: str, other: str) -> bool:
    return os.path.lexists(other) and os.path.samestat(os.lstat(one), os.lstat(other))


def _remove_hollow(folder: str) -> bool:
    """Remove a folder that holds nothing but folders."""
    for current, _, _ in os.walk(folder, topdown=False):
        with debug.suppress(OSError):
            os.rmdir(current)
    return not os.path.lexists(folder)
