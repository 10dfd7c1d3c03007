"""What a checkpoint is. Hooks load this, so it imports little."""

import stat
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

# Only hooks hold the agent still, so only "before" and "after" are exact about a step.
Kind = Literal["before", "after", "start", "watch", "manual", "safety", "rewound"]

REGULAR = "100644"
EXECUTABLE = "100755"
LINK = "120000"
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

# Why a path is unknown to a checkpoint.
IGNORED = "ignored"
TOO_LARGE = "too large"
OVER_TOTAL = "over the total limit"
UNREADABLE = "unreadable"
EXCLUDED = "excluded in the config"
SPECIAL = "not a regular file"
UNSTORABLE = "a name that git refuses"


class Version(NamedTuple):
    """One content of a path. In its place, None means that the path is known to be absent."""

    mode: str
    blob: str


class Unknown(NamedTuple):
    """Stands where a version was not saved. It must never be taken for absence."""

    reason: str


class Wanted(NamedTuple):
    """Paths, relative to the root, to read afresh and save whether or not they are ignored."""

    files: Collection[str] = ()
    folders: Collection[str] = ()  # Each ends in "/", and "" is the root.
    any_size: bool = False
    names: Collection[str] = ()  # Globs for the files to save of a folder that is too large.
    mentioned: Collection[str] = ()  # Files and folders that may only be read. Limits are lower.


class Manifest(NamedTuple):
    """What a git tree cannot store: unsaved paths, permissions and nested repositories."""

    # Reasons by path. A folder ends in "/", and covers what the tree lacks in it.
    unknown: Mapping[str, str] = {}
    absent: Sequence[str] = ()  # Looked for inside an unknown folder, and not there.
    permissions: Mapping[str, int] = {}  # Only unusual ones.
    repositories: Sequence[str] = ()  # Nested ones, each ending in "/".

    def unsaved(self) -> dict[str, str]:
        """All that was there and is not in the tree, with nested repositories' histories."""
        return {
            **self.unknown,
            **{f"{folder}.git": "a repository's history" for folder in self.repositories},
        }

    def lacking(self, path: str) -> Unknown | None:
        """What it means that the tree has no such path."""
        places = (path, *folders_above(path))
        reasons = [self.unknown[place] for place in places if place in self.unknown]
        if not reasons or any(place in self.absent for place in places):
            return None
        return Unknown(reasons[0])


class WorkspaceState(NamedTuple):
    """The workspace's files. Equal states have the same commit, whose message is the manifest."""

    commit: str
    tree: str
    manifest: Manifest


class Checkpoint(NamedTuple):
    id: str
    kind: Kind
    started: float
    time: float  # When the last file had been read.
    commit: str = ""  # Empty for a gap: a snapshot that failed, for the reason in `message`.
    tree: str = ""
    session: str = ""
    call: str = ""  # The key of the step's event. For "watch", of the newest event in the log.
    paths: Sequence[str] = ()  # What an edit tool names; it changes nothing else.
    message: str = ""
    head: str = ""  # The user's repository at the time.
    branch: str = ""
    operation: str = ""
    partial: bool = False  # Only the files that its call names were read. The rest are older.

    @property
    def gap(self) -> bool:
        return not self.commit


def mode_of(permissions: int) -> str:
    """Of a regular file. Windows calls a file executable by its name, which git does not keep."""
    is_executable = permissions & stat.S_IXUSR and sys.platform != "win32"
    return EXECUTABLE if is_executable else REGULAR


def folders_above(path: str) -> Iterator[str]:
    """For "a/b/c": "a/", then "a/b/"."""
    end = path.find("/")
    while end != -1:
        yield path[: end + 1]
        end = path.find("/", end + 1)
