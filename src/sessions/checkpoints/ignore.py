"""A store's ignore rules: ours, and a copy of those that the user keeps outside the work tree."""

import os
from typing import NamedTuple

from sessions import atomic, debug
from sessions.checkpoints import files
from sessions.checkpoints.store import Store
from sessions.repository import Repository, RepositoryError

# Made by tools, and large. They are left out even with no ignore rule, unless they are tracked.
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
INSTALLED = ("node_modules/", ".venv/")  # Of those, the ones that no tool quietly makes again.


class IgnoreRules(NamedTuple):
    tracked: list[str]  # What the user's repository tracks in spite of the rules.
    sources: list[str]  # The files that all this was read from,
    stamp: list[list[int]]  # and their times and sizes then.


def is_cache(folder: str) -> bool:
    """Whether nobody would miss it."""
    return folder.endswith(GENERATED) and not folder.endswith(INSTALLED)


def current(store: Store, repository: Repository) -> tuple[IgnoreRules, bool]:
    """The rules, and whether they changed. Asking git takes three processes, so it is cached."""
    cached = files.read_json(store.path("rules.json"))
    if isinstance(cached, list) and len(cached) == len(IgnoreRules._fields):
        rules = IgnoreRules(*cached)
        intact = files.read(store.path("info", "exclude")).startswith(GENERATED[0].encode())
        if intact and _stamp(rules.sources) == rules.stamp:
            return rules, False
    return reread(store, repository)


def reread(store: Store, repository: Repository) -> tuple[IgnoreRules, bool]:
    """Where git refuses the repository, files are still saved, and it is asked again next time."""
    try:
        return _read(store, repository)
    except RepositoryError:
        debug.log_error()
        return _read(store, repository, readable=False)


def _read(store: Store, repository: Repository, readable: bool = True) -> tuple[IgnoreRules, bool]:
    excludes = repository.exclude_files() if readable else []
    folder = repository.folder or store.in_workspace(".git")
    sources = [*excludes, os.path.join(folder, "index"), os.path.join(folder, "config")]
    stamp = _stamp(sources)
    patterns = b"\n".join(["\n".join(GENERATED).encode(), *map(_patterns, excludes), b""])
    changed = patterns != files.read(store.path("info", "exclude"))
    if changed:
        atomic.write(store.path("info", "exclude"), patterns)
    if not readable:
        return IgnoreRules([], [], []), changed
    rules = IgnoreRules(repository.tracked_but_ignored(GENERATED), sources, stamp)
    atomic.write(store.path("rules.json"), files.encode(rules))
    return rules, changed


def _patterns(path: str) -> bytes:
    return files.read(path) if os.path.isfile(path) and os.access(path, os.R_OK) else b""


def _stamp(paths: list[str]) -> list[list[int]]:
    found = (os.stat(path) if os.path.exists(path) else None for path in paths)
    return [[info.st_mtime_ns, info.st_size] if info else [] for info in found]
