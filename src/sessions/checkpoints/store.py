"""One workspace's store: a bare git repository of our own, outside the project."""

import os
import subprocess
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sessions import atomic, folders, git
from sessions.checkpoints import files
from sessions.errors import SessionsError
from sessions.projects import contains, top_of

FORMAT = 1
_NO_COMMIT = b"ref: refs/heads/none\n"
_ATTRIBUTES = (
    b"* -text -eol -filter -ident -working-tree-encoding\n"  # These outrank the project's.
)
_CONFIG = """\
[core]
repositoryformatversion = 0
bare = true
fsync = loose-object,pack,pack-metadata
fsyncMethod = batch
logAllRefUpdates = false
excludesFile =
attributesFile =
fileMode = {posix}
protectNTFS = {windows}
ignoreCase = {folds_case}
# Writes only the changed entries, which saves 50 ms on 50,000 files.
splitIndex = true
[splitIndex]
sharedIndexExpire = 1.hour.ago
[index]
version = 4
[gc]
auto = 0
writeCommitGraph = false
[repack]
writeBitmaps = false
updateServerInfo = false
"""
# With a fixed author and date, equal states get the same commit.
_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "sessions"), ("EMAIL", "sessions"), ("DATE", "@0 +0000"))
}


class RefusedError(SessionsError):
    """This folder is not one to take checkpoints of."""


class Store:
    """Making one touches nothing. The folder is laid out when it is first locked."""

    def __init__(self, root: str, deadline: float | None = None) -> None:
        self.root = root
        self.deadline = deadline
        self.folder = _folder_for(root)
        self._lock: tuple[int, ...] = ()
        if self.exists:
            self._check()

    @classmethod
    def holding(cls, folder: str, deadline: float | None = None) -> "Store":
        """The store for the workspace that `folder` is in, even if its `.git` was deleted."""
        top = above = top_of(folder)
        while not os.path.exists(os.path.join(above, ".git")) and above != os.path.dirname(above):
            if os.path.exists(os.path.join(_folder_for(above), "store.json")):
                return cls(above, deadline)
            above = os.path.dirname(above)
        return cls(top, deadline)

    @property
    def exists(self) -> bool:
        return os.path.exists(self.path("store.json"))

    @property
    def primed(self) -> bool:
        """Whether the slow first snapshot is behind it."""
        return files.read(self.path("HEAD")) not in (b"", _NO_COMMIT)

    def path(self, *parts: str) -> str:
        return os.path.join(self.folder, *parts)

    def check_root(self) -> None:
        ours = os.path.realpath(folders.private("data"))
        broad = (os.path.expanduser("~"), os.environ.get("TMPDIR") or "/tmp", ours)
        if contains(ours, self.root) or any(
            contains(self.root, os.path.realpath(each)) for each in broad
        ):
            raise RefusedError(
                f"No checkpoints are taken of {self.root}: it holds your home folder, the temporary folder or the "
                "checkpoints themselves. Work in a project's own folder."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Everything that writes to the store holds this. It may be nested."""
        if self._lock:
            yield
            return
        self.check_root()
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        with files.locked(self.path("lock"), self.deadline) as descriptor:
            self._lock = (descriptor,)
            try:
                if not self.exists:
                    self._lay_out()
                elif not files.read(
                    self.path("HEAD")
                ):  # A power cut emptied it, and git would refuse the store.
                    self.forget_index()
                files.remove(
                    self.path("index.lock")
                )  # No git of ours is running, so a killed one left it.
                yield
            finally:
                self._lock = ()

    def git(
        self, *arguments: str, stdin: bytes = b"", accept: Iterable[int] = (0,)
    ) -> subprocess.CompletedProcess[bytes]:
        tree = self.root if os.path.isdir(self.root) else self.path("empty")
        env = _IDENTITY | git.environment(
            GIT_DIR=self.folder,
            GIT_WORK_TREE=tree,
            GIT_CONFIG_GLOBAL=os.devnull,
            GIT_CONFIG_NOSYSTEM="1",
        )
        return git.run(
            arguments, tree, env, stdin, accept=accept, deadline=self.deadline, inherit=self._lock
        )

    def text(self, *arguments: str, stdin: bytes = b"") -> str:
        return self.git(*arguments, stdin=stdin).stdout.decode().strip()

    def keep(self, object_id: str) -> None:
        """Give an object a ref. Pruning rebuilds all refs from our own records, so they need not be durable."""
        atomic.write(self.path("refs", "kept", object_id), f"{object_id}\n".encode())

    def forget_index(self) -> None:
        """The next snapshot reads every file again. No checkpoint is harmed."""
        atomic.write(self.path("HEAD"), _NO_COMMIT, durable=True)
        shared = [name for name in os.listdir(self.folder) if name.startswith("sharedindex")]
        for name in ("index", *shared, "last.json", "rules.json"):
            files.remove(self.path(name))

    def _lay_out(self) -> None:
        """By hand, so that no template or newer default of `git init` can change the format."""
        for name in ("objects", "refs/kept", "info", "rewinds", "empty", "scratch"):
            os.makedirs(self.path(name), exist_ok=True)
        windows = sys.platform == "win32"
        swapped = self.root.swapcase()
        folds_case = (
            swapped != self.root and os.path.isdir(swapped) and os.path.samefile(swapped, self.root)
        )
        config = _CONFIG.format(posix=not windows, windows=windows, folds_case=folds_case)
        atomic.write(self.path("config"), config.encode(), durable=True)
        atomic.write(self.path("info", "attributes"), _ATTRIBUTES, durable=True)
        self.forget_index()
        atomic.write(
            self.path("store.json"),
            files.encode({"format": FORMAT, "root": self.root}),
            durable=True,
        )

    def _check(self) -> None:
        description = files.read_json(self.path("store.json"))
        if not isinstance(description, dict) or not isinstance(description.get("format"), int):
            raise SessionsError(
                f"{self.path('store.json')} is damaged. Delete that file; the checkpoints are kept."
            )
        if description["format"] > FORMAT:
            raise SessionsError(
                f"The checkpoints in {self.folder} were written by a newer version of sessions. Upgrade to use them."
            )
        if description.get("root") != self.root:
            raise SessionsError(
                f"{self.folder} holds the checkpoints of another folder. Move it away."
            )


def stored_roots() -> list[str]:
    """Every workspace that has a store."""
    described = (
        files.read_json(str(folder / "store.json"))
        for folder in folders.data("checkpoints").iterdir()
    )
    return [description["root"] for description in described if description]


def _folder_for(root: str) -> str:
    name = "".join(
        char if char.isascii() and char.isalnum() else "_" for char in os.path.basename(root)[:40]
    )
    return os.path.join(
        folders.private("data", "checkpoints"), f"{name}-{zlib.crc32(os.fsencode(root)):08x}"
    )
