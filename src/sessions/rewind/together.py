"""Files that belong together, such as a database and its log, go back together or not at all."""

import os
import sys
from dataclasses import replace
from functools import cache

from sessions import debug
from sessions.checkpoints import companions, objects
from sessions.checkpoints.model import Unknown, folders_above
from sessions.checkpoints.objects import Known, Listing
from sessions.checkpoints.store import Store
from sessions.rewind.model import WRITING, FilePlan, Plan, left
from sessions.rewind.swap import on_disk

_SHARED_MEMORY = "-shm"  # SQLite makes this file anew, and locks it while the database is open.
_OPEN_BYTE = 128


def keep_together(store: Store, entries: list[FilePlan], now: Listing) -> list[FilePlan]:
    """Leave a group alone unless all its files would end as they were at one moment."""
    groups = _Groups(store, entries, now)
    decided = {entry.path: entry for entry in entries}
    for name, changes in groups.changing().items():
        members = groups.members(name, changes)
        if len(members) < 2:
            continue
        fault = groups.fault(members, changes)
        expected = tuple((path, now[path]) for path in members if not _is_derived(path))
        for entry in changes:
            if fault:
                decided[entry.path] = left(entry, f"the files of {name} belong together: {fault}")
            else:
                decided[entry.path] = replace(entry, group=name, companions=expected)
    return list(decided.values())


def rechecked(plan: Plan) -> Plan:
    """The plan less any group of which a file changed after the preview."""
    groups = {entry.group: entry.companions for entry in plan.changes if entry.group}
    changed = {
        name
        for name, expected in groups.items()
        for path, version in expected
        if on_disk(os.path.join(plan.store.root, path)) != _absent_if_unknown(version)
    }
    entries = [
        left(entry, f"a file of {entry.group} changed after the preview")
        if entry.group in changed
        else entry
        for entry in plan.entries
    ]
    return replace(plan, entries=entries)


class _Groups:
    def __init__(self, store: Store, entries: list[FilePlan], now: Listing) -> None:
        self._store = store
        self._entries = {entry.path: entry for entry in entries}
        self._now = now
        self._listing = cache(lambda commit: Listing(store, objects.state(store, commit)))
        self._is_database_folder = cache(self._has_markers)

    def changing(self) -> dict[str, list[FilePlan]]:
        """The changes in each group, keyed by the group's folder or main file."""
        groups: dict[str, list[FilePlan]] = {}
        for entry in self._entries.values():
            if entry.action in WRITING and (name := self._name(entry.path)):
                groups.setdefault(name, []).append(entry)
        return groups

    def members(self, name: str, changes: list[FilePlan]) -> list[str]:
        """A group's files, now or at any moment that the changes go back to."""
        listings = [self._now, *(self._listing(entry.origin) for entry in changes if entry.origin)]
        known = set(self._entries)
        for listing in set(listings):
            known.update(listing.saved, listing.state.manifest.unknown)
        if name.endswith("/"):
            on_disk_now = (
                os.path.relpath(os.path.join(folder, file), self._store.root).replace(os.sep, "/")
                for folder, _, files in os.walk(self._store.in_workspace(name))
                for file in files
            )
            inside = (path for path in known if path.startswith(name) and not path.endswith("/"))
            return sorted({*inside, *on_disk_now})
        return [path for path in companions.family(name) if path in known or self._exists(path)]

    def fault(self, members: list[str], changes: list[FilePlan]) -> str:
        if any(_is_open(self._store.in_workspace(path)) for path in members):
            return "a program has them open; stop it first"
        differing = [members[0]]
        for origin in {entry.origin for entry in changes if entry.origin}:
            then = self._listing(origin)
            differing = [path for path in members if not self._ends_as(path, then[path])]
            if not differing:
                return ""
        return f"{differing[0]} cannot go back with the rest"

    def _ends_as(self, path: str, then: Known) -> bool:
        entry = self._entries.get(path)
        if _is_derived(path):
            return True
        if entry and entry.action in WRITING:
            return entry.new == then
        if not self._exists(path):
            return then is None
        return self._now[path] == then and not isinstance(then, Unknown)

    def _name(self, path: str) -> str:
        for folder in folders_above(path):
            if self._is_database_folder(folder):
                return folder
        main, *sidecars = companions.family(path)
        if companions.is_named_like_a_database(main):
            return main
        return main if self._is_known(main) and any(map(self._is_known, sidecars)) else ""

    def _has_markers(self, folder: str) -> bool:
        present = {name for name in companions.MARKERS if self._is_known(folder + name)}
        return companions.is_database_folder(present)

    def _is_known(self, path: str) -> bool:
        return path in self._entries or self._exists(path)

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._store.in_workspace(path))


def _is_derived(path: str) -> bool:
    return path.endswith(_SHARED_MEMORY)


def _absent_if_unknown(version: Known) -> Known:
    return None if isinstance(version, Unknown) else version


def _is_open(path: str) -> bool:
    """Whether another process holds SQLite's lock in this file."""
    if not _is_derived(path):
        return False
    try:
        if sys.platform == "win32":
            os.rename(path, path)
        else:
            import fcntl

            with open(path, "r+b") as file:
                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _OPEN_BYTE)
    except (BlockingIOError, PermissionError):
        return True
    except OSError:
        debug.log_unless_missing()
        return False
    return False
