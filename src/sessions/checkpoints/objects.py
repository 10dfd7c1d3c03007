"""Reads and writes a store's git objects."""

import hashlib
import json
import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from sessions import git
from sessions.checkpoints.model import Manifest, Unknown, Version, WorkspaceState
from sessions.checkpoints.repair import repair
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError

_BATCH = 64
_CONFLICTS = range(1, 128)
_BINARY = 255

Known = Version | Unknown | None
Difference = dict[str, tuple[Known, Known]]


class DamagedObjectError(SessionsError):
    def __init__(self, store: Store, object_id: str) -> None:
        super().__init__(
            f"The checkpoint store {store.folder} is damaged: object {object_id} is missing or "
            "corrupt. What could be derived was repaired, and new checkpoints are not affected."
        )


def _damaged(store: Store, object_id: str) -> DamagedObjectError:
    repair(store)
    return DamagedObjectError(store, object_id)


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def write(store: Store, content: bytes) -> str:
    return store.text("hash-object", "-w", "--stdin", stdin=content)


def write_all(store: Store, contents: Collection[bytes]) -> None:
    if contents:
        with scratch_files(store, *contents) as paths:
            store.git(
                "hash-object",
                "-w",
                "--no-filters",
                "--stdin-paths",
                stdin=os.fsencode("\n".join(paths)),
            )


def read(store: Store, blob: str) -> bytes:
    return next(read_all(store, [blob]))


def read_all(store: Store, ids: Iterable[str]) -> Iterator[bytes]:
    """The content of each object, in order, and checked against its id."""
    waiting = iter(ids)
    while batch := list(islice(waiting, _BATCH)):
        output = store.git(
            "cat-file", "--batch", stdin="\n".join([*batch, ""]).encode(), accept=(0, 128)
        ).stdout
        start = 0
        for object_id in batch:
            end = output.find(b"\n", start)
            header = output[start : max(end, 0)].split()
            if len(header) != 3:
                raise _damaged(store, object_id)
            start = end + 1 + int(header[2]) + 1
            content = output[end + 1 : start - 1]
            if header[1] == b"blob" and blob_id(content) != object_id:
                raise _damaged(store, object_id)
            yield content


def keep_blobs(store: Store, blobs: Collection[str]) -> str:
    """A tree that holds them, so that one ref keeps them all."""
    tree = store.text(
        "mktree", stdin="".join(f"100644 blob {blob}\t{blob}\n" for blob in set(blobs)).encode()
    )
    store.keep(tree)
    return tree


def states(store: Store, commits: Iterable[str]) -> dict[str, WorkspaceState]:
    distinct = list(dict.fromkeys(commits))
    found = {}
    for commit, content in zip(distinct, read_all(store, distinct), strict=True):
        header, _, message = content.partition(b"\n\n")
        found[commit] = WorkspaceState(
            commit, header.split()[1].decode(), Manifest(**json.loads(message))
        )
    return found


def state(store: Store, commit: str) -> WorkspaceState:
    return states(store, [commit])[commit]


def files_in(store: Store, tree: str, within: Iterable[str] = ()) -> dict[str, Version]:
    """The files of a tree, or only those at or under the paths `within`."""
    listing = store.git(
        "ls-tree", "-rz", tree, "--", *(f":(literal){path}" for path in within)
    ).stdout
    rows = (row.partition("\t") for row in git.split(listing))
    return {path: Version(entry[:6], entry[12:]) for entry, _, path in rows}


class Listing:
    """Every path of one state."""

    def __init__(self, store: Store, state: WorkspaceState) -> None:
        self.state = state
        self.saved = files_in(store, state.tree)

    def __getitem__(self, path: str) -> Known:
        return self.saved.get(path) or self.state.manifest.lacking(path)


def differences(
    store: Store, pairs: Sequence[tuple[WorkspaceState, WorkspaceState]]
) -> list[Difference]:
    """For each pair, the paths that are saved in one state and not the same in the other."""
    asked = {f"{old.tree} {new.tree}": None for old, new in pairs if old.tree != new.tree}
    changes = _tree_changes(store, list(asked)) if asked else {}
    return [
        {
            path: (before or old.manifest.lacking(path), after or new.manifest.lacking(path))
            for path, before, after in changes.get(f"{old.tree} {new.tree}", ())
        }
        for old, new in pairs
    ]


def difference(store: Store, old: WorkspaceState, new: WorkspaceState) -> Difference:
    return differences(store, [(old, new)])[0]


def merge(store: Store, ours: bytes, base: bytes, theirs: bytes) -> bytes | None:
    """`ours` with the change from `base` to `theirs`. None if they conflict, or are not text."""
    with scratch_files(store, ours, base, theirs) as paths:
        done = store.git("merge-file", "-p", *paths, accept=(0, *_CONFLICTS, _BINARY))
    return None if done.returncode else done.stdout


@contextmanager
def scratch_files(store: Store, *contents: bytes) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory(dir=store.path("scratch")) as folder:
        paths = [os.path.join(folder, str(place)) for place in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            with open(path, "wb") as file:
                file.write(content)
        yield paths


def _tree_changes(
    store: Store, pairs: list[str]
) -> dict[str, list[tuple[str, Version | None, Version | None]]]:
    """The changes in each pair of trees, from one git process.

    git repeats each pair on a line, then lists its changes.
    """
    done = store.git(
        "diff-tree", "-r", "-z", "--no-renames", "--stdin", stdin="\n".join([*pairs, ""]).encode()
    )
    changes: dict[str, list[tuple[str, Version | None, Version | None]]] = {}
    fields = iter(git.split(done.stdout))
    current: list[tuple[str, Version | None, Version | None]] = []
    for field in fields:
        *headers, entry = field.split("\n")
        for header in headers:
            current = changes[header] = []
        old_mode, new_mode, old, new, status = entry[1:].split()
        before = Version(old_mode, old)
        after = Version(new_mode, new)
        current.append(
            (next(fields), None if status == "A" else before, None if status == "D" else after)
        )
    for pair in pairs:
        if pair not in changes:
            raise _damaged(store, pair.replace(" ", " or "))
    return changes
