"""Lays a session's steps along its store's checkpoints."""

import math
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from sessions import debug
from sessions.checkpoints import catalog, objects, snapshot
from sessions.checkpoints.model import Checkpoint, Manifest
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.model.calls import nickname
from sessions.model.events import Kind, Status
from sessions.model.session import Session
from sessions.projects import under
from sessions.rewind.bounds import leaves_something_running
from sessions.rewind.calls import Call, steps_of
from sessions.rewind.places import LocatedStore, ancestors, places_of
from sessions.store.history import History

_OPEN_SPAN_SECONDS = 600  # How long another session's call runs, if no hook saw its end.
_NEAR_BEFORE_SECONDS = 600
_NEAR_AFTER_SECONDS = 60
_LOGGING_SECONDS = 5  # Between a call's last hook and its result in the log.


@dataclass(eq=False)
class Span:
    """The places in the list of the checkpoints around a call. One past the last means now."""

    first: int
    last: int
    call: str
    step: Call | None = None  # None for another session's call, or one that the log does not have.
    ours: bool = True
    exact: bool = True  # Hooks held the agent still at both ends.
    near_start: bool = True
    near_end: bool = True
    background: bool = False  # The time in which the call ran on after it had returned.

    def overlaps(self, other: "Span") -> bool:
        return self.first < other.last and other.first < self.last


class Alignment:
    """A session's steps, matched with the checkpoints taken around them.

    It covers one work tree: the session's main one, unless it is made as one of `others`.
    """

    def __init__(
        self,
        history: History,
        session: Session,
        workspace: str | None = None,
        *,
        beside: "tuple[Alignment, LocatedStore] | None" = None,
    ) -> None:
        self.history = history
        self.session = session
        self._main: Alignment = beside[0] if beside else self
        self._places: list[LocatedStore] = (
            self._main._places if beside else places_of(history, session, workspace)
        )
        self._place = beside[1] if beside else self._places[0]
        self.workspace, self.store = self._place
        self.all_steps = steps_of(history, session, self.workspace)
        self.checkpoints = catalog.checkpoints(self.store)
        self.own_ids = {session.id, *(step.session.id for step in self.all_steps)}
        self.family_ids = self.own_ids | ancestors(history, session)
        self._by_key: dict[str, list[Call]] = {}
        for step in self.all_steps:
            for name in (step.event.key, nickname(step.event.text)):
                self._by_key.setdefault(name, []).append(step)
        self.steps = self._steps_here()
        self._scans = [place for place, saved in enumerate(self.checkpoints) if not saved.partial]
        self._date_by_watcher()
        self.spans = self._spans()
        self.covered = {span.step for span in self.spans if span.exact and span.step}

    @cached_property
    def trees(self) -> "list[Alignment]":
        """An alignment for each of the session's work trees, the main one first."""
        if self._main is not self:
            return self._main.trees
        history = self.history
        others = (Alignment(history, self.session, beside=(self, at)) for at in self._places[1:])
        return [self, *others]

    @property
    def others(self) -> "list[Alignment]":
        return [alignment for alignment in self.trees if alignment is not self]

    def place_of(self, path: str, cwd: str) -> LocatedStore | None:
        """The innermost of the session's work trees that holds a path from its log."""
        path = os.path.expanduser(path)
        holding = [place for place in self._places if place.workspace.relative(path, cwd)]
        return max(holding, key=lambda place: len(place.store.root), default=None)

    def holds(self, path: str, cwd: str) -> bool:
        return self.place_of(path, cwd) is self._place

    def is_saved_outside(self, step: Call) -> bool:
        """Whether only the hooks' checkpoints of a work tree around this one show the step."""
        return step not in self.covered and step.event.key in self._covered_outside

    @cached_property
    def _covered_outside(self) -> set[str]:
        keys = set()
        for outer in self.others:
            folder = under(outer.store.root, self.store.root)
            if folder and not snapshot.latest(outer.store).manifest.lacking(f"{folder}/"):
                keys |= {step.event.key for step in outer.covered}
        return keys

    def shows(self, span: Span) -> bool:
        """Whether checkpoints show what the call did. One from some earlier step does not."""
        first = self.checkpoints[span.first]
        is_own = first.kind == "before" and self.step_at(first) is span.step
        is_for_it = span.exact or is_own or first.kind not in ("before", "after")
        return span.near_start and span.near_end and is_for_it and span.step not in self.gaps

    def lacked(self, step: Call, path: str, when: Literal["before", "after"] = "before") -> bool:
        """Whether a path was not saved in a hook's checkpoint of a step, or there is none."""
        manifest = self._manifests.get((step, when))
        return manifest is None or manifest.lacking(path) is not None

    @cached_property
    def _manifests(self) -> dict[tuple[Call, str], Manifest]:
        commits = {}
        for span in self.spans:
            if span.exact and span.step and span.step.event.kind is not Kind.EDIT:
                commits[span.step, "before"] = self.checkpoints[span.first].commit
                commits[span.step, "after"] = self.checkpoints[span.last].commit
        states = objects.states(self.store, commits.values())
        return {key: states[commit].manifest for key, commit in commits.items()}

    @cached_property
    def gaps(self) -> dict[Call, str]:
        """Why a hook took no checkpoint, for each step that lacks one."""
        found = ((self.step_at(gap), gap.message) for gap in catalog.gaps(self.store))
        return {step: reason for step, reason in found if step}

    def step_at(self, checkpoint: Checkpoint) -> Call | None:
        """The call that a checkpoint was taken for. Ids may recur, so the nearest wins."""
        if checkpoint.session not in self.family_ids:
            return None
        named = self._by_key.get(checkpoint.call, [])
        return min(named, key=lambda step: step.distance(checkpoint.time), default=None)

    def latest_before(self, moment: float | None) -> int | None:
        """The place of the last checkpoint of the whole tree that was complete by then."""
        if moment is None:
            return None
        count = bisect_right(self._scans, moment, key=lambda place: self.checkpoints[place].time)
        return self._scans[count - 1] if count else None

    def first_after(self, moment: float | None) -> int:
        """The place of the first checkpoint of the whole tree that was begun after it."""
        count = bisect_left(
            self._scans, moment or math.inf, key=lambda place: self.checkpoints[place].started
        )
        return self._scans[count] if count < len(self._scans) else len(self.checkpoints)

    def _steps_here(self) -> list[Call]:
        """The calls that ran in this work tree or changed it.

        The main work tree takes any that fit none.
        """
        if len(self._places) == 1:
            return self.all_steps
        hooked = set(map(self.step_at, self.checkpoints))

        def is_here(step: Call) -> bool:
            named = [change.path for change in step.effects.changes]
            if step.event.kind is not Kind.EDIT:
                named += step.folders
            places = [self.place_of(path, step.session.cwd) for path in named]
            return self._place in places or (self is self._main and not any(places))

        return [step for step in self.all_steps if step in hooked or is_here(step)]

    def _date_by_watcher(self) -> None:
        """A step had begun by the time that the watcher saw it, whatever the log says."""
        seen = [
            (self.history.step_of(self.session.number, checkpoint.call) or 0, checkpoint.started)
            for checkpoint in self.checkpoints
            if checkpoint.kind == "watch" and checkpoint.session == self.session.id
        ]
        for step in self.steps:
            place = bisect_left(seen, (step.event.step, 0))
            if step.session is self.session and place < len(seen):
                step.start = min(step.start or math.inf, seen[place][1])
                step.end = step.end or seen[place][1]

    def _spans(self) -> list[Span]:
        if not self.checkpoints:
            return []
        spans = []
        begun = {}
        ended = {}
        for first, last in self._hooked():
            checkpoint = self.checkpoints[first if first is not None else last or 0]
            step = self.step_at(checkpoint)
            ours = step is not None or checkpoint.session in self.own_ids
            is_blind = checkpoint.partial and not checkpoint.paths  # A command, with no scan.
            if first is not None and last is not None and not (is_blind and step):
                call = step.event.key if step else checkpoint.call
                spans.append(Span(first, last, call, step=step, ours=ours))
            elif step:
                if first is not None:
                    begun[step] = first
                if last is not None:
                    ended[step] = last
            elif first is not None and not ours:
                spans.append(Span(first, self._given_up(first), checkpoint.call, ours=False))
        covered = {span.step for span in spans}
        for step in self.steps:
            is_hooked = step in begun or step in ended
            if step not in covered and not step.idle and (is_hooked or step.may_write):
                spans += self._around(step, begun.get(step), ended.get(step))
        return spans + [later for span in spans if (later := self._in_background(span))]

    def _in_background(self, span: Span) -> Span | None:
        step = span.step
        if not (step and step.event.kind is Kind.COMMAND and span.last < len(self.checkpoints)):
            return None
        returned = self.checkpoints[span.last].time
        event = step.event
        ended_late = event.ended is not None and (
            event.ended > returned + _LOGGING_SECONDS or self._went_on(step, returned, event.ended)
        )
        goes_on = event.status is Status.RUNNING or leaves_something_running(event.text)
        if not (step.may_write and (goes_on or ended_late)):
            return None
        last = self.first_after(None if goes_on else event.ended)
        return Span(
            span.last,
            max(last, span.last + 1),
            span.call,
            step,
            exact=False,
            near_start=False,
            near_end=not goes_on,
            background=True,
        )

    def _went_on(self, step: Call, start: float, end: float) -> bool:
        """Whether the agent began another call in this time."""
        place = bisect_right(self.all_steps, start, key=lambda call: call.start or 0)
        following = self.all_steps[place : place + 1]
        return any(
            call.session is step.session and start < (call.start or 0) < end for call in following
        )

    def _hooked(self) -> Iterator[tuple[int | None, int | None]]:
        """The places of each call's "before" and "after"."""
        waiting: dict[tuple[str, str], int] = {}
        for place, checkpoint in enumerate(self.checkpoints):
            call = (checkpoint.session, checkpoint.call)
            if checkpoint.kind == "after":
                yield waiting.pop(call, None), place
            elif checkpoint.kind == "before":
                if call in waiting:
                    yield waiting[call], None
                waiting[call] = place
        yield from ((place, None) for place in waiting.values())

    def _given_up(self, first: int) -> int:
        opening = self.checkpoints[first]
        for place in range(first + 1, len(self.checkpoints)):
            later = self.checkpoints[place]
            if later.session == opening.session or later.time > opening.time + _OPEN_SPAN_SECONDS:
                return place
        return len(self.checkpoints)

    def _around(self, step: Call, first: int | None, last: int | None) -> list[Span]:
        """Where hooks missed an end of a step, the nearest checkpoint outside it stands in."""
        hooked_start = first is not None
        hooked_end = last is not None
        if first is None:
            first = self.latest_before(step.start)
        if first is None:
            return []
        if last is None:
            last = max(self.first_after(step.end), first + 1)
        if first >= last:
            return []
        opening = self.checkpoints[first]
        is_recent = (step.start or 0) - opening.time < _NEAR_BEFORE_SECONDS
        closed = self.checkpoints[last].started if last < len(self.checkpoints) else math.inf
        span = Span(first, last, step.event.key, step, exact=False)
        span.near_start = (hooked_start or is_recent) and not (
            opening.partial and not opening.paths
        )
        span.near_end = hooked_end or closed - (step.end or 0) < _NEAR_AFTER_SECONDS
        return [span]


def alignment_in(history: History, session: Session, store: Store) -> Alignment | None:
    """The session's alignment in the work tree of `store`, even if its log names another."""
    for chosen in (None, store.root):
        with debug.suppress(SessionsError):
            for alignment in Alignment(history, session, chosen).trees:
                if alignment.store.root == store.root:
                    return alignment
    return None
