"""The calls of a session and its subagents that could change files."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from sessions.checkpoints.model import folders_above
from sessions.checkpoints.paths_at_risk import words_of
from sessions.effects.step import Change, Effects, effects_of
from sessions.model.events import Event, Kind, Status
from sessions.model.session import Session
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
_READERS = {
    *(
        "cat",
        "cd",
        "cut",
        "date",
        "diff",
        "du",
        "echo",
        "false",
        "file",
        "grep",
        "head",
        "jq",
        "ls",
        "nl",
        "printf",
    ),
    *(
        "pwd",
        "rg",
        "sed",
        "sleep",
        "sort",
        "stat",
        "tail",
        "test",
        "tr",
        "tree",
        "true",
        "uniq",
        "wc",
        "which",
    ),
}
_GIT_READERS = frozenset(
    {"status", "diff", "log", "show", "blame", "grep", "ls-files", "rev-parse", "add", "push"}
)


@dataclass(eq=False)
class Call:
    event: Event
    top: Event  # Its place in the session's own timeline: itself, or the step that began its subagent.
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
        found = (
            (self.workspace.relative(each.path, self.session.cwd), each)
            for each in self.effects.changes
        )
        return {path: change for path, change in found if path}

    @cached_property
    def _words(self) -> set[str | None]:
        return (
            {self.relative(word) for run in self.effects.runs for word in words_of(run)}
            if self.event.kind is Kind.COMMAND
            else set()
        )

    @property
    def may_write(self) -> bool:
        if self.event.kind is Kind.EDIT or self.targets:
            return bool(self.targets)
        return not all(
            run.program in _READERS
            or (run.program == "git" and next(iter(run.arguments), "") in _GIT_READERS)
            for run in self.effects.runs
        )

    @property
    def idle(self) -> bool:
        """The log says that it did nothing."""
        return self.event.status is Status.REFUSED or (
            self.event.kind is Kind.EDIT and self.event.failed
        )

    def distance(self, moment: float) -> float:
        """In seconds, and 0 while it ran."""
        return max((self.start or 0) - moment, moment - (self.end or self.start or 0), 0)

    def relative(self, path: str) -> str | None:
        return self.workspace.relative(path, self.event.cwd or self.session.cwd)

    def aims_at(self, path: str) -> bool:
        return any(matches(target, path) for target in self.targets)

    def mentions(self, path: str) -> bool:
        return self.aims_at(path) or path in self._words


def is_glob(target: str) -> bool:
    return any(char in target for char in "*?[")


def matches(target: str, path: str) -> bool:
    """Whether `path` is the file, or in the folder, that a name or glob stands for."""
    if f"{path}/".startswith(f"{target}/"):
        return True
    depth = target.count("/")
    same_depth = [*(folder[:-1] for folder in folders_above(path)), path][depth : depth + 1]
    return is_glob(target) and any(fnmatchcase(each, target) for each in same_depth)


def steps_of(history: History, session: Session, workspace: Workspace) -> list[Call]:
    """In the order in which they began."""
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
            step = Call(event, top or event, session, workspace, event.time, event.ended)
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
