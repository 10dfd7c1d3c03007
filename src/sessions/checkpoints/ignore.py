"""The ignore rules that a store works by: ours, and a copy of those that the user keeps outside the work tree."""

import os
from typing import NamedTuple

from sessions import atomic
from sessions.checkpoints import files
from sessions.checkpoints.store import Store
from sessions.repository import Repository

# Made by tools, and large. Left out even where the project has no rule for them, unless it tracks them.
GENERATED = (
    "node_modules/",
    "__pycache__/",
    ".venv/",
    ".tox/",
    ".mypy_cache/",
    ".pytest_cache/",
    ".ruff_cache/",
    ".gradle/",
    ".next/",
    ".terraform/",
)


class Rules(NamedTuple):
    tracked: list[str]  # What the user's repository tracks in spite of the rules.
    sources: list[str]  # The files that all this was read from,
    stamp: list[list[int]]  # and their times and sizes then.


def current(store: Store, repository: Repository) -> tuple[Rules, bool]:
    """The rules, and whether they changed. Asking the user's repository takes three processes, so that is cached."""
    cached = files.read_json(store.path("rules.json"))
    if cached and _stamp(cached[1]) == cached[2]:
        return Rules(*cached), False
    return reread(store, repository)


def reread(store: Store, repository: Repository) -> tuple[Rules, bool]:
    excludes = repository.exclude_files()
    folder = repository.folder or os.path.join(store.root, ".git")
    sources = [*excludes, os.path.join(folder, "index"), os.path.join(folder, "config")]
    stamp = _stamp(sources)
    patterns = b"\n".join(["\n".join(GENERATED).encode(), *map(_patterns, excludes), b""])
    changed = patterns != files.read(store.path("info", "exclude"))
    if changed:
        atomic.write(store.path("info", "exclude"), patterns)
    rules = Rules(repository.tracked_but_ignored(GENERATED), sources, stamp)
    atomic.write(store.path("rules.json"), files.encode(rules))
    return rules, changed


def _patterns(path: str) -> bytes:
    return files.read(path) if os.path.isfile(path) and os.access(path, os.R_OK) else b""


def _stamp(paths: list[str]) -> list[list[int]]:
    found = (os.stat(path) if os.path.exists(path) else None for path in paths)
    return [[info.st_mtime_ns, info.st_size] if info else [] for info in found]
