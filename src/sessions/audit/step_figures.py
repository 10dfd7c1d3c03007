"""The figures that come from walking a session's steps: time, repeated work and recovery."""

from collections.abc import Container

from sessions.audit.figures import Recovery, Share, Trace
from sessions.effects.file_kinds import is_scratch
from sessions.effects.step import effects_of
from sessions.model import summary
from sessions.model.events import Event, Kind, Status
from sessions.model.session import Session

WINDOW = 30  # Calls after a boundary in which a repetition is put down to it.
IDLE_SECONDS = 600  # A longer silence counts as this long.
_CALLS = frozenset({Kind.COMMAND, Kind.EDIT, Kind.READ, Kind.TOOL, Kind.SUBAGENT, Kind.QUESTION})
_WAITS_FOR_PERSON = frozenset({Kind.PROMPT, Kind.ANSWER, Kind.HANDOFF, Kind.REWIND})


class Walk:
    def __init__(self, session: Session, check_steps: Container[int]) -> None:
        self._session = session
        self._check_steps = check_steps
        self.first_own = 0  # The first step that is not a fork's copy of its parent's.
        self.active_seconds = 0.0
        self.repeated = Share()
        self.recoveries: list[Recovery] = []
        self._clock: float | None = None
        # For the hash of a call and its result, the step that last made it.
        self._seen: dict[int, int] = {}
        self._window = 0

    def take(self, event: Event) -> None:
        if not event.inherited:
            self.first_own = self.first_own or event.step
            self._pass_time(event)
            if after := self._boundary(event):
                self._begin(event, after)
        if event.kind in _CALLS and event.status is not Status.REFUSED and event.by_agent:
            self._take_call(event)

    def _boundary(self, event: Event) -> str:
        if event.kind is Kind.COMPACTION:
            return "compaction"
        if event.kind is Kind.HANDOFF and event.by_user:
            return "handoff"
        return "resume" if event.kind is Kind.NOTICE and event.name == "resume" else ""

    def _begin(self, event: Event, after: str) -> None:
        if self.recoveries and self._window == WINDOW:
            return  # No call since the last one: a resume that compacts at once is one boundary.
        self.recoveries.append(Recovery(self._session.id, event.step, after))
        self._window = WINDOW

    def _pass_time(self, event: Event) -> None:
        if event.time is None:
            return
        waited = event.kind in _WAITS_FOR_PERSON or event.by_user or event.name == "resume"
        if self._clock is not None and not waited and event.time > self._clock:
            passed = min(event.time - self._clock, IDLE_SECONDS)
            self.active_seconds += passed
            if self.recoveries and not self.recoveries[-1].productive_at:
                self.recoveries[-1].seconds += passed
        self._clock = max(self._clock or 0, event.time)

    def _take_call(self, event: Event) -> None:
        if self.recoveries and not self.recoveries[-1].productive_at:
            recovery = self.recoveries[-1]
            changes = effects_of(event, self._session.cwd).changes
            if event.step in self._check_steps or any(
                change.certain and not is_scratch(change.path) for change in changes
            ):
                recovery.productive_at = event.step
            else:
                recovery.calls += 1
        if event.kind is Kind.EDIT:
            # Some logs hold no text of a read, to show that it changed.
            for path in event.text.splitlines():
                self._seen.pop(hash((Kind.READ, path, "")), None)
        call = hash((event.kind, event.text, event.output))
        if self._window:
            self._window -= 1
            self.repeated.of += 1
            earlier = self._seen.get(call)
            if earlier and earlier < self.recoveries[-1].step and self._is_avoidable(event):
                self.repeated.count += 1
                text = f"repeats step {earlier}: {summary.headline(event, 100, self._session.cwd)}"
                self.repeated.steps.append(Trace(self._session.id, event.step, text))
        self._seen[call] = event.step

    def _is_avoidable(self, event: Event) -> bool:
        """Whether the step only looks. Checks, formatters and commits are meant to recur."""
        if event.kind is Kind.COMMAND:
            return bool(event.output) and effects_of(event, self._session.cwd).idle
        return event.kind is Kind.READ or (event.kind is not Kind.EDIT and bool(event.output))
