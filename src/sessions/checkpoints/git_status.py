"""Asks git what differs between the workspace and the store's index."""

import os
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sessions import git
from sessions.checkpoints.files import is_folder
from sessions.checkpoints.store import Store

_STATUS = (
    "status",
    "--porcelain",
    "-z",
    "-uall",
    "--ignored=matching",
    "--no-renames",
    "--ignore-submodules=all",
)
_PLACEHOLDER = "100644 e69de29bb2d1d6434b8b29ae775ad8c2e48c5391\t{}.sessions-placeholder"


class GitStatus(NamedTuple):
    changed: list[str]  # New, modified or gone.
    ignored: list[str]  # Not in the index. A folder ends in "/".
    dropped: list[str]  # Taken out of the index since the last snapshot.
    unreadable: list[str]  # Folders.
    repositories: list[str]  # Nested ones that had no file in the index.


def scan(store: Store) -> GitStatus:
    """git lists no file of a nested repository, or of a folder that replaced a file.

    So the index is amended and git is asked again, until there is no such place.
    """
    repositories: list[str] = []
    while True:
        done = store.git(*_STATUS)
        rows = [(row[:2], row[3:]) for row in git.split(done.stdout)]
        nested = [
            path
            for code, path in rows
            if code == "??" and path.endswith("/") and path not in repositories
        ]
        swapped = [
            path for code, path in rows if code[1] in "DTM" and is_folder(store.in_workspace(path))
        ]
        if not nested and not swapped:
            break
        drop(store, swapped)
        if nested:
            store.git(
                "update-index",
                "--add",
                "-z",
                "--index-info",
                stdin=git.joined(map(_PLACEHOLDER.format, nested)),
            )
            repositories += nested
    unreadable = _unreadable(store, os.fsdecode(done.stderr))
    return GitStatus(
        changed=[path for code, path in rows if code not in ("!!", "D ")]
        + _indexed_under(store, unreadable),
        ignored=[path for code, path in rows if code == "!!"],
        dropped=[path for code, path in rows if code == "D "],
        unreadable=unreadable,
        repositories=repositories,
    )


def drop(store: Store, paths: Collection[str]) -> None:
    if paths:
        store.git("update-index", "--force-remove", "-z", "--stdin", stdin=git.joined(paths))


def drop_ignored(store: Store) -> None:
    """After the rules changed. Those that are still wanted come back with the next scan."""
    drop(store, git.split(store.git("ls-files", "-z", "-ci", "--exclude-standard").stdout))


def ignored_among(store: Store, folders: Iterable[str]) -> set[str]:
    asked = git.joined(f"./{folder[:-1]}" for folder in folders)
    if not asked:
        return set()
    listing = store.git(
        "check-ignore", "--no-index", "-z", "--stdin", stdin=asked, accept=(0, 1)
    ).stdout
    return {f"{path[2:]}/" for path in git.split(listing)}


def _unreadable(store: Store, warnings: str) -> list[str]:
    if "could not open directory" not in warnings:
        return []
    folders = re.findall(r"could not open directory '(.*?)': [A-Z][^\n']*\n", warnings, re.DOTALL)
    if "." in folders:
        raise PermissionError(f"{store.root} cannot be read.")
    return folders


def _indexed_under(store: Store, folders: list[str]) -> list[str]:
    if not folders:
        return []
    return [
        path
        for path in git.split(store.git("ls-files", "-z").stdout)
        if path.startswith(tuple(folders))
    ]
