"""A cache of which step changed which file, by the checkpoints. `blame` and `file:` look in it."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from sessions import debug
from sessions.checkpoints import catalog
from sessions.checkpoints.model import LINK, Version
from sessions.checkpoints.store import Store, stored_roots
from sessions.errors import SessionsError
from sessions.model.session import Session
from sessions.store.database import discard_derived, mending, open_derived
from sessions.store.history import History

if TYPE_CHECKING:
    from sessions.checkpoints.objects import Known

ABSENT = ""
_FILE = "changes.db"
_VERSION = 1
_SCHEMA = """
    CREATE TABLE stamps (root BLOB, owner INTEGER, stamp TEXT, PRIMARY KEY (root, owner));
    CREATE TABLE changes (
        root BLOB, path BLOB,
        session INTEGER, step INTEGER, time REAL,
        old TEXT, new TEXT, -- Blob ids: empty for no file, and null for one that was not saved.
        certain INTEGER,
        owner INTEGER,      -- The session that hooks named, which is the parent of a subagent.
        PRIMARY KEY (root, path, session, step)
    );
    CREATE INDEX changes_by_step ON changes (session, step);
    CREATE INDEX changes_by_owner ON changes (owner);
"""
_WHOLE_STORE = 0  # In place of an owner.
_SELECT = """SELECT path, session, step, time, old, new FROM changes
    WHERE root = ? AND certain AND old IS NOT NULL AND new IS NOT NULL"""


class SavedChange(NamedTuple):
    """A change that is surely one step's, with both contents in the store."""

    path: str
    session: int
    step: int
    time: float
    old: str  # A blob's id, or ABSENT.
    new: str


class StepChange(NamedTuple):
    path: str  # Relative to the root.
    action: Literal["add", "update", "delete"]


class ChangeIndex:
    def __init__(self, history: History) -> None:
        self._history = history
        self._database = open_derived(_FILE, _VERSION, _SCHEMA, history.database)

    def changes_to(self, store: Store, path: str) -> list[SavedChange]:
        return self._select(store, "path = ?", os.fsencode(path))

    def deleted_by(self, store: Store, session: int, step: int) -> list[SavedChange]:
        return self._select(store, "session = ? AND step = ? AND new = ''", session, step)

    def paths_by_session(self) -> Iterator[tuple[int, str]]:
        """Each absolute path that a session changed."""
        sql = "SELECT DISTINCT session, root, path FROM changes"
        for session, root, path in self._database.rows(sql):
            yield session, os.fsdecode(root + b"/" + path)

    def by_step(self, session: int) -> dict[int, list[StepChange]]:
        found: dict[int, list[StepChange]] = {}
        sql = """SELECT step, path, CASE WHEN new = '' THEN 'delete' WHEN old = '' THEN 'add'
            ELSE 'update' END FROM changes WHERE session = ?"""
        for step, path, action in self._database.rows(sql, session):
            found.setdefault(step, []).append(StepChange(os.fsdecode(path), action))
        return found

    def catch_up(self, store: Store, only: Collection[str] | None = None) -> None:
        """Work out again the sessions whose checkpoints or steps have changed, or `only` some."""
        if not store.exists:
            return
        root = os.fsencode(store.root)
        stamps = dict(self._database.rows("SELECT owner, stamp FROM stamps WHERE root = ?", root))
        whole = f"{catalog.stamp(store)} {self._history.latest_revision()}"
        if stamps.pop(_WHOLE_STORE, None) == whole:
            return
        counts = Counter(checkpoint.session for checkpoint in catalog.checkpoints(store))
        ids = counts.keys() if only is None else counts.keys() & only
        for session in filter(None, map(self._history.find, ids)):
            revision = max(member.revision for member in self._history.family(session))
            stamp = f"{counts[session.id]} {revision}"
            if stamps.pop(session.number, None) != stamp:
                self._replace(root, session.number, stamp, self._rows(store, session))
        if only is None:
            for pruned in stamps:
                self._replace(root, pruned, "", [])
            self._replace(root, _WHOLE_STORE, whole, [])

    def _select(self, store: Store, condition: str, *values: object) -> list[SavedChange]:
        rows = self._database.rows(f"{_SELECT} AND {condition}", os.fsencode(store.root), *values)
        return [SavedChange(os.fsdecode(path), *rest) for path, *rest in rows]

    def _replace(self, root: bytes, owner: int, stamp: str, rows: list[tuple[Any, ...]]) -> None:
        with self._database as database:
            database.execute("DELETE FROM changes WHERE root = ? AND owner = ?", (root, owner))
            database.executemany(
                "INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(root, *row, owner) for row in rows],
            )
            database.execute("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?)", (root, owner, stamp))

    def _rows(self, store: Store, session: Session) -> list[tuple[Any, ...]]:
        # These are slow to load, and an index that is up to date does not need them.
        from sessions.rewind.alignment import alignment_in
        from sessions.rewind.changed_files import changed_files

        alignment = alignment_in(self._history, session, store)
        changes = []
        with debug.suppress(SessionsError):  # Its checkpoints may be damaged.
            changes = changed_files(alignment) if alignment else []
        return [
            (
                os.fsencode(change.path),
                change.call.session.number,
                change.call.event.step,
                change.time,
                _blob_of(change.old),
                _blob_of(change.new),
                change.certain,
            )
            for change in changes
            if not change.call.event.inherited
        ]


def current_index(history: History, stores: Sequence[Store] | None = None) -> ChangeIndex:
    """The index, up to date for these stores or else for all."""

    def caught_up() -> ChangeIndex:
        index = ChangeIndex(history)
        for store in stores or readable_stores():
            index.catch_up(store)
        return index

    return mending(_FILE, caught_up)


def changes_by_step(history: History, session: Session) -> dict[int, list[StepChange]]:
    """The files that each of a session's own steps changed, in every workspace."""
    ids = {member.id for member in history.lineage(session)}

    def look() -> dict[int, list[StepChange]]:
        index = ChangeIndex(history)
        for store in readable_stores():
            if catalog.may_name(store, ids):
                index.catch_up(store, only=ids)
        return index.by_step(session.number)

    return mending(_FILE, look)


def discard() -> None:
    discard_derived(_FILE)


def readable_stores() -> Iterator[Store]:
    """`doctor` names a damaged one. It must not stop a search or a timeline."""
    for root in stored_roots():
        with debug.suppress(SessionsError):
            yield Store(root)


def _blob_of(version: "Known") -> str | None:
    if version is None:
        return ABSENT
    return version.blob if isinstance(version, Version) and version.mode != LINK else None
