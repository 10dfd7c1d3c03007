"""The workspace's files. Paths come from a log, so nothing outside the workspace is opened."""

import glob
import hashlib
import os
from collections.abc import Container, Iterator
from functools import cached_property

from sessions import debug
from sessions.effects.file_kinds import is_scratch
from sessions.projects import contains
from sessions.workspace import Workspace

MAX_SOURCE_BYTES = 2_000_000
_EMPTY_BY_DESIGN = frozenset({"__init__.py", "py.typed", ".gitkeep", ".keep", ".nojekyll"})


class WorkspaceFiles:
    """Every path here is relative to the workspace's root."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.repository = workspace.repository
        self._trees: dict[str, dict[str, tuple[str, str]]] = {}

    @cached_property
    def modified(self) -> dict[str, float]:
        """When each file last changed, leaving out what tools generate."""
        return dict(self._walk(""))

    @cached_property
    def missing(self) -> list[str]:
        """Files of the last commit that are gone."""
        return [
            path
            for path in self.tree("HEAD")
            if path not in self.modified and not os.path.lexists(self._whole(path))
        ]

    def newer_than(self, moment: float, paths: list[str], edited: Container[str] = ()) -> list[str]:
        """The paths that changed after `moment`.

        One that a checkout wrote anew has not, unless it was `edited` then.
        """
        newer = sorted(path for path in paths if self._changed_at(path) > moment)
        ignored = self.repository.ignored(newer) if newer else set()
        then = self.tree(self.repository.commit_at(moment)) if newer else {}
        same = {
            path
            for path in newer
            if path in then and path not in edited and self._is_blob(path, then[path][1])
        }
        return [path for path in newer if path not in ignored and path not in same]

    def is_file(self, path: str) -> bool:
        real = os.path.realpath(self._whole(path))
        return contains(self.workspace.root, real) and os.path.isfile(real)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self._whole(path))

    def has_content(self, path: str) -> bool:
        return os.path.basename(path) in _EMPTY_BY_DESIGN or bool(self.read(path).strip())

    def read(self, path: str) -> bytes:
        try:
            with open(self._whole(path) if self.is_file(path) else os.devnull, "rb") as file:
                return file.read(MAX_SOURCE_BYTES)
        except OSError:
            debug.log_unless_missing()
            return b""

    def hashes(self, paths: list[str]) -> dict[str, str]:
        found = {}
        for path in filter(self.is_file, paths):
            if os.access(self._whole(path), os.R_OK):
                with open(self._whole(path), "rb") as file:
                    found[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return found

    def matching(self, pattern: str) -> list[str] | None:
        """The files that a path or glob names, from the session's folder.

        None if it points outside the workspace.
        """
        inside = self.workspace.relative(pattern)
        if inside is None:
            return None
        if self.is_file(inside):
            return [inside]
        wanted = f"{glob.escape(inside)}/**" if self.is_folder(inside) else inside
        found = glob.iglob(wanted, root_dir=self.workspace.root, recursive=True)
        return sorted(path.replace(os.sep, "/") for path in found if self.is_file(path))

    def ending_in(self, path: str) -> list[str]:
        """People and agents often leave out a file's folders."""
        return sorted(
            known for known in self.modified if known.endswith("/" + path.removeprefix("./"))
        )

    def tree(self, commit: str) -> dict[str, tuple[str, str]]:
        if commit not in self._trees:
            self._trees[commit] = self.repository.files_at(commit) if commit else {}
        return self._trees[commit]

    def committed(self, commit: str, path: str) -> bytes | None:
        entry = self.tree(commit).get(path)
        return entry and self.repository.blob(entry[1])

    def _is_blob(self, path: str, blob_id: str) -> bool:
        content = self.read(path)
        digest = hashlib.new(
            "sha1" if len(blob_id) == 40 else "sha256", b"blob %d\0%s" % (len(content), content)
        )
        return self.is_file(path) and digest.hexdigest() == blob_id

    def _changed_at(self, path: str) -> float:
        """When a file last changed. For one that is gone, the latest that it can have gone."""
        whole = self._whole(path)
        while path not in self.modified and not os.path.lexists(whole):
            whole = os.path.dirname(whole)
        return self.modified.get(path) or os.lstat(whole).st_mtime

    def _whole(self, path: str) -> str:
        return os.path.join(self.workspace.root, path)

    def _walk(self, folder: str) -> Iterator[tuple[str, float]]:
        try:
            with os.scandir(self._whole(folder)) as listing:
                entries = [(entry, entry.stat(follow_symlinks=False)) for entry in listing]
        except OSError:
            debug.log_unless_missing()
            return
        if folder and any(entry.name in (".git", "pyvenv.cfg") for entry, _ in entries):
            return  # Another work tree, or an environment.
        for entry, status in entries:
            path = f"{folder}/{entry.name}" if folder else entry.name
            if is_scratch(path):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(path)
            else:
                yield path, status.st_mtime
