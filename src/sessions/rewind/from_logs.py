"""Rebuilds what steps with no checkpoint changed, from the log, the agent's backups and git."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

from sessions import debug
from sessions.checkpoints import files, objects
from sessions.checkpoints.model import EXECUTABLE, LINK, REGULAR, Unknown, Version, mode_of
from sessions.checkpoints.objects import Known
from sessions.checkpoints.selection import FILE_BYTES
from sessions.effects.file_kinds import is_scratch
from sessions.indexers import registry
from sessions.indexers.base.backups import Backup, Fact, LoggedEdit, Untracked
from sessions.model.events import Kind
from sessions.rewind.alignment import Alignment
from sessions.rewind.calls import Call, is_glob, matches
from sessions.rewind.replay import NOT_KNOWN, Content, Guess, LoggedChange, rebuild
from sessions.rewind.reverse import Move
from sessions.rewind.swap import obstacle

_NO_COPY = "no checkpoint, backup or commit shows what it held before"
_MAX_TARGETS = 200  # They go on a command line.


def logged_moves(alignment: Alignment, chosen: Collection[Call]) -> list[Move]:
    """A graded move for each file that a step is known to have changed. Hold the lock."""
    return _Recovery(alignment).moves(set(chosen)) if any(step.targets for step in chosen) else []


class _Recovery:
    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        self._store = alignment.store
        self._repository = alignment.workspace.repository
        self._edits: dict[str, dict[Call, LoggedEdit | None]] = {}
        self._backups: dict[str, dict[Call, Backup]] = {}
        self._untracked: set[str] = set()
        self._sources: dict[tuple[Call, str], str] = {}  # For the destination of a move.
        self._committed: dict[str, bytes] = {}  # By blob id.
        self._rebuilt: set[bytes] = set()
        self._files_at = cache(self._repository.files_at)
        self._commit_at = cache(self._repository.commit_at)
        self._saved = cache(self._read_checkpoint)
        session = alignment.session
        self._start = (
            session.commit and self._repository.resolve(session.commit)
        ) or self._commit_at(session.started)
        self._read_logs()

    def moves(self, chosen: set[Call]) -> list[Move]:
        steps = [step for step in self._alignment.steps if step in chosen]
        paths = dict.fromkeys(path for step in steps for path in self._paths(step))
        commits = {
            self._start,
            *(self._commit(step) for step in self._alignment.steps if step.targets),
        }
        entries = (self._files_at(commit).get(path) for commit in commits for path in paths)
        self._committed = self._repository.blobs({entry[1] for entry in entries if entry})
        found = {
            (step, path): move for path in paths for step, move in self._history_of(path, chosen)
        }
        objects.write_all(self._store, self._rebuilt)
        for (step, path), source in self._sources.items():
            origin = found.get((step, source))
            if origin and origin.grade == "partial" and (step, path) in found:
                found[step, path] = replace(
                    found[step, path], grade="partial", remark=f"it was moved from {source}"
                )
        return [
            *found.values(),
            *(move for step in steps for move in self._lost_folders(step, paths)),
        ]

    def _read_logs(self) -> None:
        logs: dict[tuple[str, str], dict[str, Call]] = {}
        for step in self._alignment.steps:
            logs.setdefault((step.session.agent, step.event.log or step.session.path), {})[
                step.event.key
            ] = step
        for (agent, path), steps in logs.items():
            read = registry.recovery(agent) if agent in registry.names() else None
            if not (read and path):
                continue
            with debug.suppress(OSError):
                for fact in read(path):
                    self._note(fact, steps)

    def _note(self, fact: Fact, steps: dict[str, Call]) -> None:
        if isinstance(fact, Untracked):
            self._untracked.add(fact.path)
            return
        step = steps.get(fact.key)
        if not step or not (path := step.relative(fact.path)):
            return
        if isinstance(fact, Backup):
            self._backups.setdefault(path, {})[step] = fact
        elif step.aims_at(path):  # Else it failed.
            self._edits.setdefault(path, {})[step] = fact
            if fact.moved_to and (destination := step.relative(fact.moved_to)):
                self._sources[step, destination] = path

    def _paths(self, step: Call) -> Iterator[str]:
        """The files behind a step's targets, which may be folders and globs."""
        for target, change in step.targets.items():
            if step.event.kind is Kind.EDIT:
                yield target
                continue
            if not change.certain and change.action != "delete" and not self._is_file(target):
                continue  # Such as a formatter run on a folder.
            known = {
                *self._files_at(self._commit(step)),
                *self._edits,
                *self._untracked,
                *self._saved_before(step),
            }
            found = sorted(
                path for path in known if matches(target, path) and not path.endswith("/")
            )
            yield from (
                path
                for path in found
                if change.certain or not self._is_file(path) or path == target
            )
            plain = change.certain and not is_glob(target) and not is_scratch(target)
            full = self._store.in_workspace(target)
            if plain and not found and target != "." and not os.path.isdir(full):
                yield target

    def _lost_folders(self, step: Call, paths: Collection[str]) -> Iterator[Move]:
        for target, change in step.targets.items():
            was_folder = any(path.startswith(f"{target}/") for path in paths)
            full = self._store.in_workspace(target)
            if change.action == "delete" and was_folder and not os.path.lexists(full):
                lost = Unknown("any other files in it, which git did not track")
                yield self._move(step, f"{target}/", lost, None)

    def _history_of(self, path: str, chosen: set[Call]) -> Iterator[tuple[Call, Move]]:
        if ".git" in path.lower().split("/"):
            return
        touches = dict(self._touches(path))
        workspace = self._alignment.workspace
        rebuild(
            list(touches.values()),
            self._present(path),
            lambda other: self._present(workspace.relative(other)),
        )
        for step, touch in touches.items():
            if step not in chosen:
                continue
            if self._is_new(step, path, touch):
                touch.before = None
                touch.grade = "verified"
            mode = self._mode(step, path, touch)
            before = (
                self._version(touch.before, mode)
                if touch.before is not NOT_KNOWN
                else Unknown(_NO_COPY)
            )
            move = self._move(
                step, path, before, self._version(touch.after, self._present_mode(path) or mode)
            )
            yield (
                step,
                replace(move, grade=touch.grade, remark=f"{touch.source}, which nothing confirms"),
            )

    def _touches(self, path: str) -> Iterator[tuple[Call, LoggedChange]]:
        """A backup holds for a later step until something runs that could change the file."""
        backup: Backup | None = None
        older: list[Guess] = []
        for step in self._alignment.steps:
            backup = self._backups.get(path, {}).get(step, backup)
            if backup and backup.content is not None:
                older = [Guess(backup.content, "from an earlier backup of the agent's")]
            if step.aims_at(path):
                edit = self._edits.get(path, {}).get(step) or self._deletion(step, path)
                later = (
                    self._saved(step, self._alignment.first_after(step.end)).get(path)
                    if edit and edit.forward
                    else None
                )
                yield step, LoggedChange(edit, backup, [*older, *self._guesses(step, path)], later)
                backup = None
                older = []
            elif step.event.kind is Kind.COMMAND and step.may_write:
                backup = None

    def _deletion(self, step: Call, path: str) -> LoggedEdit | None:
        changes = [change for target, change in step.targets.items() if matches(target, path)]
        deleted = all(change.action == "delete" and change.certain for change in changes)
        return LoggedEdit(step.event.key, path) if deleted else None

    def _guesses(self, step: Call, path: str) -> Iterator[Guess]:
        if (saved := self._saved_before(step).get(path)) is not None:
            yield Guess(saved, "from an earlier checkpoint")
        for commit in dict.fromkeys((self._commit(step), self._start)):
            entry = self._files_at(commit).get(path) if commit else None
            if entry and (content := self._committed.get(entry[1])) is not None:
                yield Guess(content, f"as in commit {commit[:10]}")

    def _is_new(self, step: Call, path: str, touch: LoggedChange) -> bool:
        """An add over a file is logged like any other, so git must agree that there was none."""
        adds = (touch.edit and touch.edit.adds) or (step, path) in self._sources
        unheard_of = touch.before is None or (touch.before is NOT_KNOWN and bool(self._start))
        return (
            bool(adds)
            and touch.grade == "partial"
            and unheard_of
            and not self._repository.ignored([path])
        )

    def _move(self, step: Call, path: str, before: Known, after: Known) -> Move:
        when = step.end or step.start or 0
        return Move(
            path=path,
            before=before,
            after=after,
            time=when,
            grade="partial",
            calls=(step.event.key,),
            steps=(step.top.key,),
        )

    def _version(self, content: Content | Unknown, mode: str) -> Known:
        if not isinstance(content, bytes):
            return content
        self._rebuilt.add(content)
        return Version(mode, objects.blob_id(content))

    def _mode(self, step: Call, path: str, touch: LoggedChange) -> str:
        if touch.backup and touch.backup.executable is not None:
            return EXECUTABLE if touch.backup.executable else REGULAR
        committed = self._files_at(self._commit(step)).get(path, (REGULAR, ""))[0]
        return self._present_mode(path) or (REGULAR if committed == LINK else committed)

    def _present_mode(self, path: str) -> str:
        full = self._store.in_workspace(path)
        return mode_of(os.stat(full).st_mode) if self._is_file(path) else ""

    def _present(self, path: str | None) -> Content | Unknown:
        if path is None or obstacle(self._store.root, path):
            return NOT_KNOWN
        full = self._store.in_workspace(path)
        if not self._is_file(path):
            return NOT_KNOWN if os.path.lexists(full) else None
        readable = os.access(full, os.R_OK) and os.path.getsize(full) <= FILE_BYTES
        return files.read(full) if readable else NOT_KNOWN

    def _commit(self, step: Call) -> str:
        return (step.start and self._commit_at(int(step.start))) or self._start

    def _saved_before(self, step: Call) -> dict[str, bytes]:
        return self._saved(step, self._alignment.latest_before(step.start))

    def _read_checkpoint(self, step: Call, place: int | None) -> dict[str, bytes]:
        """What a checkpoint holds of the step's targets."""
        if (
            place is None
            or place == len(self._alignment.checkpoints)
            or step in self._alignment.covered
        ):
            return {}
        plain = [target for target in step.targets if not is_glob(target) and target != "."]
        found = (
            objects.files_in(
                self._store, self._alignment.checkpoints[place].tree, plain[:_MAX_TARGETS]
            )
            if plain
            else {}
        )
        blobs = {path: version.blob for path, version in found.items() if version.mode != LINK}
        return dict(zip(blobs, objects.read_all(self._store, blobs.values()), strict=True))

    def _is_file(self, path: str) -> bool:
        full = self._store.in_workspace(path)
        return os.path.isfile(full) and not os.path.islink(full)
