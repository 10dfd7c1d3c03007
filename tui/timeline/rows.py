"""A session of any length as rows. An event is unpacked only when it comes into view."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from sessions import debug
from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.model.summary import NOISE
from sessions.store.blocks import FAILED, KIND_BITS, KINDS, Outline
from sessions.store.compression import DamagedError
from sessions.store.history import History
from sessions.views.step_notes import StepNote

_WINDOW = 32
_HELD_EVENTS = 1024
_TURN_STARTS = (Kind.PROMPT, Kind.TASK)
FILTERS: dict[str, frozenset[Kind]] = {
    "everything": frozenset(Kind),
    "the conversation": frozenset(
        {Kind.PROMPT, Kind.ANSWER, Kind.TASK, Kind.REPLY, Kind.QUESTION, Kind.PLAN, Kind.HANDOFF}
    ),
    "prompts": frozenset({Kind.PROMPT, Kind.ANSWER, Kind.TASK}),
    "commands": frozenset({Kind.COMMAND}),
    "edits": frozenset({Kind.EDIT, Kind.REWIND}),
    "subagents": frozenset({Kind.SUBAGENT}),
    "plans, todos and skills": frozenset(
        {Kind.PLAN, Kind.TODOS, Kind.GOAL, Kind.SKILL, Kind.INSTRUCTIONS}
    ),
}


Notes = Mapping[int, Sequence[StepNote]]


class Traces(NamedTuple):
    """What the workspace has to say about steps."""

    checkpoints: frozenset[int] = frozenset()
    findings: Mapping[int, list[StepNote]] = {}
    changing: frozenset[int] = frozenset()  # Steps that changed files, but are no edits.
    hooked: bool | None = None  # Whether hooks take checkpoints for this agent.


class TimelineRow(NamedTuple):
    first: int
    last: int  # Later than `first` for a folded turn or a run of noise or of todo lists.


def notes_on(history: History, session: Session) -> Notes:
    from sessions.views.timeline_notes import timeline_notes

    return timeline_notes(history, session)


class StepList:
    """The steps of a session as the rows of a timeline, filtered and folded."""

    def __init__(self, history: History, session: Session) -> None:
        self._history = history
        self.session = session
        self._events: dict[int, Event] = {}
        self._rows: tuple[list[int], dict[int, int]] | None = None
        self.filter = "everything"
        self.first = 1  # Earlier steps are left out.
        self.changing: frozenset[int] = frozenset()  # Steps that changed files, but are no edits.
        self.folded_turns: set[int] = set()
        self.singled: set[int] = set()  # Noise that is shown step by step.

    @cached_property
    def outline(self) -> Outline:
        return self._history.outline(self.session.number)

    @cached_property
    def turns(self) -> list[int]:
        return self.outline.steps(*_TURN_STARTS)

    def __len__(self) -> int:
        return len(self._laid_out()[0])

    def __bool__(self) -> bool:
        return True

    def row(self, index: int) -> TimelineRow:
        firsts, lasts = self._laid_out()
        return TimelineRow(firsts[index], lasts.get(firsts[index], firsts[index]))

    def index_of(self, step: int) -> int:
        """The row that holds `step`, else the one before it."""
        return max(bisect_right(self._laid_out()[0], step) - 1, 0)

    def event(self, step: int) -> Event:
        if step not in self._events:
            if len(self._events) > _HELD_EVENTS:
                self._events.clear()
            start = step - (step - 1) % _WINDOW
            window = self._history.events(self.session.number, start, start + _WINDOW - 1)
            try:
                self._events |= {event.step: event for event in window}
            except DamagedError as error:
                debug.log_error()
                # This runs while drawing, where an error would end the app.
                return Event("", Kind.NOTICE, str(error), step)
        return self._events.get(step) or Event("", Kind.NOTICE, "no longer in the history", step)

    def grown(self, session: Session) -> "StepList":
        """The same view of the session as it is now."""
        step_list = StepList(self._history, session)
        step_list.filter = self.filter
        step_list.changing = self.changing
        step_list.folded_turns = self.folded_turns
        step_list.singled = self.singled
        return step_list

    def steps_under(self, name: str) -> set[int]:
        """The steps that a filter shows."""
        steps = set(self.outline.steps(*FILTERS[name]))
        return steps | self.changing if name == "edits" else steps

    def turn_of(self, step: int) -> int:
        place = bisect_right(self.turns, step)
        return self.turns[place - 1] if place else 0

    def expose(self, step: int) -> None:
        """Give `step` a row of its own."""
        if not 1 <= step <= len(self.outline.marks):
            return
        if not len(self) or self.row(self.index_of(step)) != (step, step):
            if step not in self.steps_under(self.filter):
                self.filter = "everything"
            self.folded_turns.discard(self.turn_of(step))
            self.singled.add(step)
            self.rearrange()

    def rearrange(self) -> None:
        self._rows = None

    def _laid_out(self) -> tuple[list[int], dict[int, int]]:
        """The first step of each row, and the last of those that have several."""
        if self._rows is None:
            self._rows = self._lay_out()
        return self._rows

    def _lay_out(self) -> tuple[list[int], dict[int, int]]:
        # Tables by mark, since a session may have a million steps.
        kinds = [_kind_of(mark) for mark in range(256)]
        shown = [kind in FILTERS[self.filter] or kind is Kind.COMPACTION for kind in kinds]
        runs = [self._run_of(mark) for mark in range(256)]
        also_shown = self.changing if self.filter == "edits" else frozenset()
        never_folded = self.singled | self.changing
        firsts: list[int] = []
        lasts: dict[int, int] = {}
        folded = False
        current_run = ""
        for step, mark in enumerate(self.outline.marks[self.first - 1 :], self.first):
            if folded and kinds[mark] not in _TURN_STARTS:
                lasts[firsts[-1]] = step
            elif shown[mark] or step in also_shown:
                run = "" if step in never_folded else runs[mark]
                if run and run == current_run:
                    lasts[firsts[-1]] = step
                else:
                    firsts.append(step)
                current_run = run
                folded = step in self.folded_turns
            else:
                folded = False
        return firsts, lasts

    def _run_of(self, mark: int) -> str:
        """Neighbours in the same run share a row. Empty for a step that stands alone."""
        kind = _kind_of(mark)
        if mark & FAILED or self.filter != "everything":
            return ""
        if kind is Kind.TODOS:
            return "todos"
        return "noise" if kind in NOISE else ""


def _kind_of(mark: int) -> Kind | None:
    code = mark & KIND_BITS
    return KINDS[code] if code < len(KINDS) else None
