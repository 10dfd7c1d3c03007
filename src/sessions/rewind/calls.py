"""The calls of a session and its subagents that could change files."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from sessions.checkpoints.model import folders_above
from sessions.checkpoints.paths_at_risk import words_of
from sessions.checkpoints.read_only import cannot_write
from sessions.effects import paths
from sessions.effects.programs import Invocation
from sessions.effects.step import Change, Effects, effects_of
from sessions.effects.writes import git_verb, may_write, targets_of
from sessions.model.events import Event, Kind, Status
from sessions.model.session import Session
from sessions.projects import under
from sessions.rewind import bounds
from sessions.store.history import History
from sessions.workspace import Workspace

_CALLS = (
    Kind.COMMAND,
    Kind.EDIT,
    Kind.TOOL,
    Kind.READ,
    Kind.SUBAGENT,
    Kind.TODOS,
    Kind.SKILL,
    Kind.PLAN,
    Kind.GOAL,
)


@dataclass(eq=False)
class Call:
    event: Event
    top: Event  # Its step in the session's own timeline: itself, or what began its subagent.
    session: Session  # Whose log holds it.
    workspace: Workspace
    start: float | None
    end: float | None = None

    @cached_property
    def effects(self) -> Effects:
        return effects_of(self.event, self.session.cwd)

    @cached_property
    def targets(self) -> dict[str, Change]:
        """What it says it changes, relative to the root. A key may be a folder or a glob."""
        found = {}
        for change in self.effects.changes:
            logged = os.path.expanduser(change.path)
            if path := self.workspace.relative(logged, self.session.cwd):
                found[path] = change
        return found

    @cached_property
    def _words(self) -> set[str | None]:
        runs = self.effects.runs
        return {self.relative(word, run.folder) for run in runs for word in words_of(run)}

    @cached_property
    def cannot_write(self) -> bool:
        """Whether the call only reads, by the strict test with which hooks skip a snapshot."""
        is_command = self.event.kind is Kind.COMMAND
        return is_command and not self.event.changes and cannot_write(self.event.text)

    @cached_property
    def may_write(self) -> bool:
        if self.event.kind is Kind.TOOL:
            return bounds.tool_may_write(self.event.name)
        if self.cannot_write:
            return False
        return bool(self.effects.changes) or not all(map(_leaves_files_alone, self.effects.runs))

    @cached_property
    def is_bounded(self) -> bool:
        """Whether it is a command that can write only at or under the paths among its words."""
        is_read = self.event.kind is Kind.COMMAND and bool(self.effects.runs)
        return is_read and bounds.is_bounded(self.event.text, self.effects.runs)

    @cached_property
    def _reach(self) -> set[str]:
        writers = filter(may_write, self.effects.runs)
        return {path for run in writers for path in self.reach_of(run)}

    @cached_property
    def read_path(self) -> str | None:
        return self.relative(self.event.text)

    @property
    def label(self) -> str:
        if self.event.kind is Kind.TOOL:
            return f"{self.event.name} {self.event.text}"
        return self.event.text

    @property
    def folders(self) -> set[str]:
        """Where it ran, as logged."""
        return {self.folder(run.folder) for run in self.effects.runs} or {self.folder()}

    @property
    def idle(self) -> bool:
        """The log says that it did nothing."""
        return self.event.status is Status.REFUSED or (
            self.event.kind is Kind.EDIT and self.event.failed
        )

    def distance(self, moment: float) -> float:
        """The seconds between the call and `moment`, or 0 if it was running then."""
        return max((self.start or 0) - moment, moment - (self.end or self.start or 0), 0)

    def folder(self, moved_to: str = "") -> str:
        return paths.join(paths.join(self.session.cwd, self.event.cwd or "."), moved_to or ".")

    def relative(self, path: str, moved_to: str = "") -> str | None:
        return self.workspace.relative(os.path.expanduser(path), self.folder(moved_to))

    def reach_of(self, run: Invocation) -> set[str]:
        """The paths that one of its runs names, and those that they link to."""
        written = [target.path for target in targets_of(run)]
        words = [] if bounds.prints_only(run) else words_of(run)
        named = {self.relative(paths.join("", word), run.folder) for word in (*written, *words)}
        root = self.workspace.root
        linked = {under(root, os.path.realpath(f"{root}/{path}")) for path in named if path}
        return {path for path in named | linked if path}

    def can_write(self, path: str) -> bool:
        """Backups and archives are named like the file that they come from."""
        if not self.is_bounded:
            return True
        path = path.rstrip("/").lower()  # The disk may fold case.
        reach = (named.lower() for named in (*self._reach, *self.targets))
        return any(named == "." or matches(named, path) or _is_near(named, path) for named in reach)

    def aims_at(self, path: str) -> bool:
        return any(matches(target, path) for target in self.targets)

    def goes_into(self, folder: str) -> bool:
        """Whether it runs in a folder of the workspace, or names something there."""
        ran_in = (self.workspace.relative(place, self.session.cwd) for place in self.folders)
        return any(path and matches(folder, path) for path in (*ran_in, *self._words))

    def mentions(self, path: str) -> bool:
        if self.event.kind is Kind.TOOL:
            return path in self.event.text
        return self.aims_at(path) or path in self._words


def _leaves_files_alone(run: Invocation) -> bool:
    return not may_write(run) or (git_verb(run) == "push" and not run.outputs)


def _is_near(named: str, path: str) -> bool:
    """Whether one is the other with an ending added, or `path` is a folder above `named`."""
    stem = os.path.splitext(named)[0]
    return path == stem or path.startswith(named) or named.startswith(f"{path}/")


def is_glob(target: str) -> bool:
    return any(char in target for char in "*?[")


def matches(target: str, path: str) -> bool:
    """Whether `path` is the file, or in the folder, that a name or glob stands for."""
    if f"{path}/".startswith(f"{target}/"):
        return True
    base, recursive, name = f"/{target}".partition("/**/")
    if recursive:
        return f"/{path}".startswith(f"{base}/") and fnmatchcase(os.path.basename(path), name)
    depth = target.count("/")
    same_depth = [*(folder[:-1] for folder in folders_above(path)), path][depth : depth + 1]
    return is_glob(target) and any(fnmatchcase(part, target) for part in same_depth)


def steps_of(history: History, session: Session, workspace: Workspace) -> list[Call]:
    """The calls of a session and its subagents, in the order in which they began."""
    own = list(_calls(history, session, workspace, None))
    steps = [*own, *_delegated(history, session, workspace, own)]
    if len(steps) == len(own):
        return own
    clock = 0.0
    order = {}
    for step in own:  # Times may be missing or out of order, and the log's own order must stand.
        order[step] = clock = max(clock, step.start or clock)
    by_top = {step.event.key: order[step] for step in own}
    return sorted(
        steps, key=lambda step: order.get(step, step.start or by_top.get(step.top.key, math.inf))
    )


def _calls(
    history: History, session: Session, workspace: Workspace, top: Event | None
) -> Iterator[Call]:
    unended: list[Call] = []
    for event in history.events(session.number):
        if event.time and event.kind is not Kind.REWIND:
            for step in unended:
                step.end = event.time
            unended.clear()
        if event.kind in _CALLS and not (top and event.inherited):
            step = Call(
                event=event,
                top=top or event,
                session=session,
                workspace=workspace,
                start=event.time,
                end=event.ended,
            )
            if step.end is None:
                unended.append(step)
            yield step


def _delegated(
    history: History, session: Session, workspace: Workspace, own_calls: list[Call]
) -> Iterator[Call]:
    calls_of = {session.id: own_calls}
    for child in history.family(session)[1:]:
        calls = calls_of[child.parent]
        earlier = [step for step in calls if (step.start or 0) <= child.started]
        spawner = next(
            (step for step in calls if step.event.child == child.id),
            earlier[-1] if earlier else None,
        )
        top = spawner.top if spawner else Event("", Kind.SUBAGENT)
        calls_of[child.id] = list(_calls(history, child, workspace, top))
        yield from calls_of[child.id]
