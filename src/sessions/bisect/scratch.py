"""A scratch folder in which each checkpoint can be tested while the workspace is left alone."""

import glob
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sessions import debug
from sessions.checkpoints import objects
from sessions.checkpoints.checkout import check_out
from sessions.checkpoints.ignore import GENERATED
from sessions.checkpoints.model import Checkpoint, Manifest
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.projects import contains

_DEPENDENCIES = frozenset(
    {
        ".bundle",
        ".pixi",
        ".terraform",
        ".venv",
        ".yarn",
        "Pods",
        "bower_components",
        "deps",
        "node_modules",
        "third_party",
        "vendor",
        "venv",
    }
)
# Built from the present files, so a run that used them would not test the checkpoint.
_BUILT = frozenset(
    {"_build", "bin", "build", "coverage", "dist", "obj", "out", "target"}
    | {folder.rstrip("/") for folder in GENERATED}
)
_CACHES = frozenset({".cache", ".tmp", ".vite", ".vite-temp", ".vitest", "__pycache__"})
_COPIED_BYTES = 50 << 20
_COPIED_FILES = 2000


class Scratch:
    def __init__(self, store: Store, home: str, borrowed: Sequence[str], final: Manifest) -> None:
        """`final` is the last checkpoint's manifest, whose dependencies serve every run."""
        self.root = os.path.join(home, "tree", os.path.basename(store.root))
        self.warnings: list[str] = []
        self._store = store
        self._index = os.path.join(home, "index")
        self._borrowed = borrowed
        self._dependencies = [
            path.rstrip("/") for path in final.unknown if _is_dependency(self._real(path))
        ]
        self.warnings += self._about_editable_installs()
        os.makedirs(self.root)

    @contextmanager
    def holding(self, checkpoint: Checkpoint) -> Iterator[None]:
        state = objects.state(self._store, checkpoint.commit)
        check_out(self._store, state, self.root, self._index)
        for path in self._dependencies:
            self._link_entries(path)
        for path in state.manifest.unknown:
            self._copy_if_small(path.rstrip("/"))
        for path in self._borrowed:
            self._copy(path)
        yield

    def _real(self, path: str) -> str:
        return os.path.normpath(self._store.in_workspace(path))

    def _link_entries(self, path: str) -> None:
        """Each entry gets its own link, so that what a tool adds to the folder stays here."""
        folder = os.path.join(self.root, path)
        if not self._is_safe_to_write(folder) or not os.path.isdir(self._real(path)):
            return
        os.makedirs(folder, exist_ok=True)
        for entry in os.scandir(self._real(path)):
            link = os.path.join(folder, entry.name)
            # A checkpoint may hold a few of a package's files, which a step had named.
            is_begun = os.path.isdir(link) and not os.path.islink(link)
            is_npm_scope = entry.name.startswith("@") and entry.is_dir(follow_symlinks=False)
            if is_begun or is_npm_scope:
                self._link_entries(f"{path}/{entry.name}")
            elif entry.name not in _CACHES and not os.path.lexists(link):
                _link(self._target_for(entry), link)

    def _target_for(self, entry: os.DirEntry[str]) -> str:
        """A package that links to the project's own source must lead to the copy of it."""
        target = os.path.realpath(entry.path)
        if entry.is_symlink() and contains(self._store.root, target):
            return os.path.join(self.root, os.path.relpath(target, self._store.root))
        return entry.path

    def _copy_if_small(self, path: str) -> None:
        """Ignored data is copied rather than linked, since a run may write to it."""
        real = self._real(path)
        if path in self._dependencies or os.path.basename(path) in _BUILT:
            return
        if not (os.path.isfile(real) or os.path.isdir(real)):
            return
        if _is_small(real):
            with debug.suppress(OSError):
                self._copy(path, replace=False)
        else:
            self.warnings.append(f"{path} was too large to copy. `--with {path}` brings it along.")

    def _copy(self, path: str, replace: bool = True) -> None:
        source = self._real(path)
        copy = os.path.join(self.root, path)
        if not self._is_safe_to_write(copy):
            return
        if os.path.isdir(source):
            os.makedirs(copy, exist_ok=True)
            for entry in os.scandir(source):
                if entry.name != ".git" and not (entry.is_symlink() and entry.is_dir()):
                    self._copy(f"{path}/{entry.name}", replace)
        elif os.path.isfile(source) and (replace or not os.path.lexists(copy)):
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copy2(source, copy)

    def _is_safe_to_write(self, path: str) -> bool:
        """A link on the way may lead back into the workspace."""
        return contains(self.root, os.path.realpath(path))

    def _about_editable_installs(self) -> list[str]:
        root = os.fsencode(self._store.root)
        for folder in self._dependencies:
            libraries = "Lib" if sys.platform == "win32" else "lib*/*"
            packages = os.path.join(glob.escape(self._real(folder)), libraries, "site-packages")
            for pattern in ("*.pth", "__editable__*.py"):
                for name in glob.glob(os.path.join(packages, pattern)):
                    with open(name, "rb") as file:
                        if root in file.read():
                            return [
                                f"{folder} has the project installed as editable, so a run may "
                                "import the workspace's code, not the checkpoint's. "
                                "--in-place is not misled by that."
                            ]
        return []


@contextmanager
def scratch_folder(store: Store, borrowed: Sequence[str], final: Checkpoint) -> Iterator[Scratch]:
    manifest = objects.state(store, final.commit).manifest
    with tempfile.TemporaryDirectory(prefix="sessions-bisect-", ignore_cleanup_errors=True) as home:
        yield Scratch(store, os.path.realpath(home), borrowed, manifest)


def _link(target: str, link: str) -> None:
    try:
        os.symlink(target, link)
    except OSError as error:
        raise SessionsError(
            f"The scratch folder needs a symbolic link to {target}: {error.strerror}. "
            "Use --in-place, or on Windows turn on Developer Mode."
        ) from error


def _is_dependency(folder: str) -> bool:
    signs = (os.path.join(folder, name) for name in ("pyvenv.cfg", "conda-meta"))
    is_named = os.path.basename(folder) in _DEPENDENCIES
    return os.path.isdir(folder) and (is_named or any(map(os.path.exists, signs)))


def _is_small(path: str) -> bool:
    size = os.path.getsize(path)
    count = 0
    for folder, _, names in os.walk(path):
        count += len(names)
        size += sum(os.lstat(os.path.join(folder, name)).st_size for name in names)
        if count > _COPIED_FILES or size > _COPIED_BYTES:
            return False
    return size <= _COPIED_BYTES
