"""Finds every step that changed a file, in checkpoints and logs, under earlier names too."""

import math
import posixpath
from collections.abc import Iterator
from functools import cache

from sessions.blame import logged
from sessions.blame.commits import Commits
from sessions.blame.model import ChangedLines, StepEdit, decoded_lines
from sessions.blame.places import Places
from sessions.checkpoints import objects
from sessions.checkpoints.store import Store
from sessions.model.events import Event, Kind, Status
from sessions.model.session import Session
from sessions.rewind.change_index import ABSENT, SavedChange, current_index
from sessions.search import layout
from sessions.search.words import tokens
from sessions.store.history import History

_SAME_FILE = 0.5  # The share of lines that makes a new file the old one renamed, as in git.
_RENAME_CANDIDATES = 200
# These bring lines that were written earlier, or by others.
_CARRYING_VERBS = frozenset(
    {
        "checkout",
        "cherry-pick",
        "clone",
        "merge",
        "pull",
        "rebase",
        "reset",
        "restore",
        "stash",
        "switch",
    }
)


class EditFinder:
    def __init__(self, history: History, store: Store) -> None:
        self._history = history
        self._places = Places(store.root)
        self._stores = [store, *self._places.other_stores(history)]
        self._changes = current_index(history, self._stores)
        self._index = layout.open_index(history.database)
        self._session = cache(history.session)
        self._names: list[tuple[str, float]] = []  # Yet to be looked up, each until some time.

    def edits_of(self, path: str, commits: Commits, until: float = math.inf) -> list[StepEdit]:
        """Oldest first. `path` is relative to the root."""
        versions = commits.versions(path)
        self._names = [(path, until)]
        self._names += [(old, moment + 1) for moment, *_, old in versions if old]
        seen = set()
        found: dict[tuple[int, int], list[StepEdit]] = {}
        for name, end in self._names:
            if name in seen:
                continue
            seen.add(name)
            for store in self._stores:
                for edit in self._saved(store, name, end):
                    found.setdefault((edit.session.number, edit.event.step), [edit])
            covered = set(found)
            for edit in self._logged(name, end):
                step = (edit.session.number, edit.event.step)
                if step not in covered:
                    found.setdefault(step, []).append(edit)
        edits = [edit for of_step in found.values() for edit in of_step]
        edits.sort(key=lambda edit: (edit.time, edit.event.step))
        for elsewhere in (False, True):
            logged.complete(
                [edit for edit in edits if edit.elsewhere == elsewhere], versions, commits
            )
        return edits

    def _saved(self, store: Store, path: str, until: float) -> Iterator[StepEdit]:
        changes = self._changes.changes_to(store, path)
        contents = _contents(
            store, [blob for change in changes for blob in (change.old, change.new)]
        )
        for change in changes:
            session = self._session(change.session)
            event = self._history.event(change.session, change.step)
            if not (session and event) or min(change.time, event.time or math.inf) > until:
                continue
            before = contents[change.old]
            after = contents[change.new]
            if change.old == ABSENT:
                before = self._renamed_from(store, change, after)
            yield StepEdit(
                session=session,
                event=event,
                time=change.time,
                source="checkpoint",
                elsewhere=store.root != self._places.root,
                passages=[] if _only_carries(event) else [ChangedLines(before, after, whole=True)],
            )

    def _renamed_from(self, store: Store, added: SavedChange, lines: list[str]) -> list[str]:
        """The lines of the file that the same step deleted, if the new one is much like it."""
        deleted = self._changes.deleted_by(store, added.session, added.step)
        deleted = [change for change in deleted if change.old == added.new] or deleted
        name = posixpath.basename(added.path)
        deleted.sort(key=lambda change: posixpath.basename(change.path) != name)
        deleted = deleted[:_RENAME_CANDIDATES]
        contents = _contents(store, [change.old for change in deleted])
        best = max(deleted, key=lambda change: _likeness(contents[change.old], lines), default=None)
        if best is None or _likeness(contents[best.old], lines) < _SAME_FILE:
            return []
        self._names.append((best.path, added.time))
        return contents[best.old]

    def _logged(self, path: str, until: float) -> Iterator[StepEdit]:
        for session, event in self._steps_naming(path):
            moment = event.time or session.started
            if moment > until or not self._took_place(session, event):
                continue
            if event.kind is Kind.COMMAND:
                self._note_shell_renames(session, event, path, moment)
            for change in event.changes:
                place = self._places.of(session, event.cwd, change.moved_to or change.path)
                if place and place.path == path:
                    source = self._relative(session, event.cwd, change.path)
                    if change.moved_to and source:
                        self._names.append((source, moment))
                    yield StepEdit(
                        session=session,
                        event=event,
                        time=moment,
                        source="log",
                        elsewhere=place.elsewhere,
                        passages=[] if _only_carries(event) else logged.passages_of(change),
                    )

    def _took_place(self, session: Session, event: Event) -> bool:
        if event.inherited and self._history.parent(session):
            return False  # The parent's own copy of the step counts.
        return event.status is Status.OK or (event.kind is Kind.COMMAND and bool(event.changes))

    def _note_shell_renames(self, session: Session, event: Event, path: str, moment: float) -> None:
        if "mv " not in event.text:
            return
        from sessions.effects.step import effects_of

        changes = [change for change in effects_of(event, session.cwd).changes if change.certain]
        for added in changes:
            if added.action != "delete" and self._relative(session, "", added.path) == path:
                gone = [
                    self._relative(session, "", change.path)
                    for change in changes
                    if change.action == "delete" and change.run == added.run
                ]
                if len(gone) == 1 and gone[0]:
                    self._names.append((gone[0], moment))

    def _steps_naming(self, path: str) -> Iterator[tuple[Session, Event]]:
        """The edits and moves that hold the file's name, and can mean this file."""
        name = posixpath.basename(path)
        words = " ".join(tokens(name.lower()))
        if not words:
            return
        sql = f"""SELECT id, text FROM texts
            WHERE id IN (SELECT rowid FROM {layout.TALK} WHERE {layout.TALK} MATCH ?)"""
        steps: dict[int, set[int]] = {}
        for document, text in self._index.rows(sql, f'"{words}"'):
            role = layout.role_of(document)
            if role == layout.EDIT or (role == layout.COMMAND and "mv " in text):
                session = self._session(document >> layout.SESSION_SHIFT)
                if session and self._may_mean(session, text, path, role):
                    steps.setdefault(session.number, set()).add(layout.step_of(document))
        for number, of_session in steps.items():
            session = self._session(number)
            assert session
            for event in self._history.events_at(number, of_session):
                yield session, event

    def _may_mean(self, session: Session, text: str, path: str, role: int) -> bool:
        """A cheap test, which spares unpacking the steps of other projects."""
        if session.project == self._places.project:
            return True
        if role == layout.COMMAND:
            return False
        return any(self._relative(session, "", line) == path for line in text.split("\n"))

    def _relative(self, session: Session, cwd: str, path: str) -> str | None:
        place = self._places.of(session, cwd, path)
        return place.path if place else None


def _contents(store: Store, blobs: list[str]) -> dict[str, list[str]]:
    distinct = list(set(blobs) - {ABSENT})
    lines = map(decoded_lines, objects.read_all(store, distinct))
    return {ABSENT: [], **dict(zip(distinct, lines, strict=True))}


def _likeness(old: list[str], new: list[str]) -> float:
    return len(set(old) & set(new)) / max(len(set(old)), len(set(new)), 1)


def _only_carries(event: Event) -> bool:
    """Whether the step is a git command that brings lines without writing them."""
    if event.kind is not Kind.COMMAND or "git" not in event.text:
        return False
    from sessions.effects.programs import read_runs
    from sessions.effects.writes import git_verb

    return any(git_verb(run) in _CARRYING_VERBS for run in read_runs(event.text))
