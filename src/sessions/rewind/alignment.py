"""Lays a session's steps along its store's checkpoints."""

import math
import os
import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from sessions.checkpoints import catalog
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.model.calls import nickname
from sessions.model.session import Session
from sessions.repository import Repository
from sessions.rewind.calls import Call, steps_of
from sessions.store.history import History
from sessions.workspace import Workspace, WorkspaceError, as_logged, workspace_of

_OPEN_SPAN_SECONDS = (
    600  # How long another session's call counts as running when its end was never seen.
)
_NEAR_BEFORE_SECONDS = 600
_NEAR_AFTER_SECONDS = 60


@dataclass(eq=False)
class Span:
    """The checkpoints, by their place in the list, between which a call ran. One past the last means now."""

    first: int
    last: int
    call: str
    step: Call | None = None  # None for another session's call, or one that the log does not have.
    ours: bool = True
    exact: bool = True  # Hooks held the agent still at both ends.
    near_start: bool = True
    near_end: bool = True


class Alignment:
    def __init__(self, history: History, session: Session, workspace: str | None = None) -> None:
        self.history = history
        self.session = session
        self.workspace, self.store = locate(history, session, workspace)
        self.steps = steps_of(history, session, self.workspace)
        self.checkpoints = catalog.checkpoints(self.store)
        self.own_ids = {session.id, *(step.session.id for step in self.steps)}
        self._family_ids = self.own_ids | ancestors(history, session)
        self._by_key: dict[str, list[Call]] = {}
        for step in self.steps:
            for name in (step.event.key, nickname(step.event.text)):
                self._by_key.setdefault(name, []).append(step)
        self._times = [checkpoint.time for checkpoint in self.checkpoints]
        self._starts = [checkpoint.started for checkpoint in self.checkpoints]
        self._date_by_watcher()
        self.spans = self._spans()
        self.covered = {span.step for span in self.spans if span.exact and span.step}

    def step_at(self, checkpoint: Checkpoint) -> Call | None:
        """The call that a checkpoint was taken for. Ids and nicknames may recur, so the nearest wins."""
        named = (
            self._by_key.get(checkpoint.call, []) if checkpoint.session in self._family_ids else []
        )
        return min(named, key=lambda step: step.distance(checkpoint.time), default=None)

    def latest_before(self, moment: float | None) -> int | None:
        """The place of the last checkpoint that was complete by then."""
        place = -1 if moment is None else bisect_right(self._times, moment) - 1
        return place if place >= 0 else None

    def first_after(self, moment: float | None) -> int:
        """The place of the first checkpoint that was begun after it."""
        return bisect_left(self._starts, moment or math.inf)

    def _date_by_watcher(self) -> None:
        """A step had begun by the time that the watcher saw it in the log, whatever the log says."""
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
        spans = []
        begun = {}
        ended = {}
        for first, last in self._hooked():
            checkpoint = self.checkpoints[first if first is not None else last or 0]
            step = self.step_at(checkpoint)
            ours = step is not None or checkpoint.session in self.own_ids
            if first is not None and last is not None:
                spans.append(
                    Span(first, last, step.event.key if step else checkpoint.call, step, ours)
                )
            elif step and first is not None:
                begun[step] = first
            elif step and last is not None:
                ended[step] = last
            elif first is not None and not ours:
                spans.append(Span(first, self._given_up(first), checkpoint.call, ours=False))
        covered = {span.step for span in spans}
        for step in self.steps if self.checkpoints else ():
            if (
                step not in covered
                and not step.idle
                and (step in begun or step in ended or step.may_write)
            ):
                spans += self._around(step, begun.get(step), ended.get(step))
        return spans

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
        near_start = first is not None
        near_end = last is not None
        first = self.latest_before(step.start) if first is None else first
        if first is None:
            return []
        if last is None:
            last = max(self.first_after(step.end), first + 1)
        closed = self._starts[last] if last < len(self._starts) else time.time()
        near_start |= (step.start or 0) - self._times[first] < _NEAR_BEFORE_SECONDS
        near_end |= last < len(self._starts) and closed - (step.end or 0) < _NEAR_AFTER_SECONDS
        return (
            [Span(first, last, step.event.key, step, True, False, near_start, near_end)]
            if first < last
            else []
        )


def locate(
    history: History, session: Session, chosen: str | None = None
) -> tuple[Workspace, Store]:
    """The session's workspace and its store. Our own checkpoints vouch for a folder whose `.git` was deleted."""
    try:
        workspace = workspace_of(history, session, chosen)
    except WorkspaceError:
        if chosen is not None or "\0" in session.cwd or not os.path.isabs(session.cwd):
            raise
        workspace = as_logged(session)
        store = Store.holding(workspace.folder)
        ids = {session.id, *ancestors(history, session)}
        if Repository(store.root) or not any(
            each.session in ids for each in catalog.checkpoints(store)
        ):
            raise
    store = Store.holding(workspace.folder)
    return workspace._replace(root=store.root), store


def ancestors(history: History, session: Session) -> set[str]:
    """Hooks report a subagent's calls under its root's id, and a fork's inherited ones under its parent's."""
    return {
        member.parent
        for member in history.lineage(session)
        if member.relation in ("subagent", "fork")
    }
