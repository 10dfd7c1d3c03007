"""Merges the runs and edits of subagents into their parent's steps, in the order of time."""

import heapq
import math
from collections.abc import Iterator

from msgspec import Struct

from sessions.ledger.inputs import Member
from sessions.model.events import Event, Kind
from sessions.store.history import History


class SubagentProgress(Struct):
    """How far one subagent has been merged in."""

    revision: int
    spawned_at: int  # The parent's step.
    next_step: int = 1
    ended: bool = False


class MergeState(Struct):
    """The part of a `SubagentMerger` that is saved with the fold."""

    clock: float = 0  # The latest time among the parent's events.
    named: set[str] = set()  # The ids of the children that its steps have named.
    progress: dict[int, SubagentProgress] = {}

    def holds_for(self, subagents: list[Member]) -> bool:
        """False if a subagent that had begun by then has since changed, appeared or gone."""
        begun = {
            subagent.number: subagent.revision for subagent in subagents if self.has_begun(subagent)
        }
        return begun == {number: progress.revision for number, progress in self.progress.items()}

    def has_begun(self, subagent: Member) -> bool:
        return subagent.id in self.named or subagent.started < self.clock


class SubagentMerger:
    def __init__(self, history: History, subagents: list[Member], merge: MergeState) -> None:
        self._history = history
        self._state = merge
        self._waiting = [member for member in subagents if member.number not in merge.progress]
        self._waiting.sort(key=lambda member: member.started, reverse=True)
        self._ids = {subagent.id for subagent in subagents}
        self._queue: list[tuple[float, int, Event, Iterator[Event]]] = []
        for subagent in subagents:
            if (progress := merge.progress.get(subagent.number)) and not progress.ended:
                self._advance(subagent.number, self._work(subagent, progress.next_step))

    def begin_child(self, event: Event) -> bool:
        """Take in a step of the parent that names a child. False if we have no such child."""
        self._state.named.add(event.child)
        for subagent in [member for member in self._waiting if member.id == event.child]:
            self._waiting.remove(subagent)
            self._begin(subagent, event.step)
        return event.child in self._ids

    def is_due(self, following: Event | None) -> bool:
        """Move the clock to the parent's next event. True if a subagent may have acted by then."""
        self._state.clock = max(
            self._state.clock, math.inf if following is None else following.time or 0
        )
        return bool(
            self._queue or (self._waiting and self._waiting[-1].started < self._state.clock)
        )

    def before(self, following: Event | None, step: int) -> Iterator[tuple[Event, int]]:
        """What subagents did between `step` and the next event.

        Each event comes with the step that spawned its subagent.
        """
        moment = math.inf if following is None else following.time
        while self._waiting and self._waiting[-1].started < self._state.clock:
            self._begin(self._waiting.pop(), step)
        while self._queue and (moment is None or self._queue[0][0] < moment):
            _, number, event, rest = heapq.heappop(self._queue)
            self._advance(number, rest)
            yield event, self._state.progress[number].spawned_at

    def _begin(self, subagent: Member, step: int) -> None:
        self._state.progress[subagent.number] = SubagentProgress(subagent.revision, step)
        self._advance(subagent.number, self._work(subagent, 1))

    def _advance(self, number: int, events: Iterator[Event]) -> None:
        progress = self._state.progress[number]
        if event := next(events, None):
            progress.next_step = event.step
            heapq.heappush(self._queue, (event.time or 0, number, event, events))
        else:
            progress.ended = True

    def _work(self, subagent: Member, first: int) -> Iterator[Event]:
        for event in self._history.events(subagent.number, first):
            if event.kind in (Kind.COMMAND, Kind.EDIT) and not event.inherited:
                event.cwd = event.cwd or subagent.cwd
                yield event
