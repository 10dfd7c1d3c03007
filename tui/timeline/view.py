"""The timeline: a row for each step, with what the ledger found under it."""

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text

from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.model.text import counted, folder_name, rounded
from sessions.styles.themes import PALETTES
from sessions.tui.timeline import drawing
from sessions.tui.timeline.rows import Notes, StepList, Traces
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.prose import prose
from sessions.tui.widgets.text import indented, joined, plain
from sessions.views.listing import agent_tone
from sessions.views.step_notes import StepNote
from sessions.views.steps import StepRow, clock_of, day_of, step_row

if TYPE_CHECKING:
    from sessions.search.snippets import Finder

_CONTEXT_LINES = 2
_CLOCK_CELLS = 6
_WIDTH_FOR_CLOCK = 60


class TimelineView(LineList):
    def __init__(self, classes: str = "") -> None:
        super().__init__(classes)
        self.step_list: StepList | None = None
        self.notes: Notes = {}
        self.traces = Traces()
        self.finder: Finder | None = None
        self._opened: set[int] = set()
        self._hit = 0

    @property
    def count(self) -> int:
        return len(self.step_list) if self.step_list else 0

    @property
    def step(self) -> int:
        return self.step_list.row(self.cursor).first if self.step_list and self.count else 0

    @property
    def event(self) -> Event | None:
        return self.step_list.event(self.step) if self.step_list and self.count else None

    @property
    def alarms(self) -> list[int]:
        return sorted(
            step for step, found in self.notes.items() if any(note.alarming for note in found)
        )

    def steps_with(self, tone: str) -> list[int]:
        """The steps that hold an alarm, whose tone is "bad", or a warning."""
        notes = (note for found in self.notes.values() for note in found)
        return sorted({note.step for note in notes if note.alarming and note.tone == tone})

    def load(self, step_list: StepList | None, step: int | None, finder: "Finder | None") -> None:
        """Show a session at the hit `step`, else at its end."""
        self.step_list = step_list
        self.finder = finder
        self.notes = {}
        self._opened = set()
        self.cursor = 0
        self.redraw()
        if step is None:
            self.action_last()
        else:
            self.jump(step, hit=True)

    def grow(self, session: Session) -> StepList:
        """Take in new steps. A cursor at the end follows them."""
        assert self.step_list
        following = self.cursor >= self.count - 1
        step = self.step
        self.step_list = self.step_list.grown(session)
        self.cursor = self.step_list.index_of(step)
        self.redraw()
        if following:
            self.action_last()
        return self.step_list

    def annotate(self, notes: Notes | None = None, traces: Traces | None = None) -> None:
        at_end = self.cursor >= self.count - 1
        self.notes = self.notes if notes is None else notes
        self.traces = traces or self.traces
        if self.step_list and self.step_list.changing != self.traces.changing:
            step = self.step
            self.step_list.changing = self.traces.changing
            self.step_list.rearrange()
            self.cursor = self.step_list.index_of(step)
        self.redraw()
        if at_end and not self._hit:
            self.action_last()

    def jump(self, step: int, hit: bool = False) -> None:
        if self.step_list:
            self._hit = step if hit else 0
            self.step_list.expose(step)
            self.redraw()
            self.go(self.step_list.index_of(step), centred=True)

    def toggle(self) -> None:
        """Unfold the row under the cursor, or open or close its step."""
        if not (self.step_list and self.count):
            return
        first, last = self.step_list.row(self.cursor)
        if first in self.step_list.folded_turns:
            self.step_list.folded_turns.remove(first)
        elif first < last:
            self.step_list.singled.update(range(first, last + 1))
        else:
            self._opened ^= {first}
        self.rearrange(first)

    def rearrange(self, step: int) -> None:
        """Lay the rows out again, with the cursor at `step`."""
        if self.step_list:
            self.step_list.rearrange()
            self.redraw()
            self.go(self.step_list.index_of(step))

    def draw(self, index: int, width: int) -> list[Text]:
        assert self.step_list
        first, last = self.step_list.row(index)
        digits = len(str(len(self.step_list.outline.marks)))
        clock_cells = _CLOCK_CELLS if width >= _WIDTH_FOR_CLOCK else 0
        margin = clock_cells + digits + 2
        room = width - margin
        # Of a run of todo lists, only the last says how things stand.
        shown = last if self.step_list.outline.kind(first) is Kind.TODOS else first
        row = step_row(
            self.step_list.event(shown), self.step_list.session.cwd, self._notes_on(first, last)
        )
        lines = self._row_lines(row, last, room)
        if row.undone:
            for line in lines:
                line.stylize("faint")
        lines += drawing.note_lines(row.notes, room)
        head = Text.assemble(
            (self._time_label(index, row).ljust(clock_cells) if clock_cells else "", "faint"),
            (str(first).rjust(digits), "faint"),
            ("◆" if first in self.traces.checkpoints else " ", "info"),
            " ",
            lines[0],
        )
        return [*self._new_day(index, width), head, *indented(lines[1:], margin)]

    def _new_day(self, index: int, width: int) -> list[Text]:
        """A rule with the date, where that has changed."""
        assert self.step_list
        if index == 0:
            return []
        day = day_of(self.step_list.event(self.step_list.row(index).first))
        earlier = day_of(self.step_list.event(self.step_list.row(index - 1).first))
        if not day or not earlier or day == earlier:
            return []
        return [Text(f"── {day} ".ljust(width, "─"), "faint")]

    def _time_label(self, index: int, row: StepRow) -> str:
        """The time is shown at a prompt, and wherever the minute has changed."""
        assert self.step_list
        if index == 0 or row.step in self.step_list.turns:
            return row.clock
        above = self.step_list.event(self.step_list.row(index - 1).first)
        return "" if clock_of(above) == row.clock else row.clock

    def _notes_on(self, first: int, last: int) -> list[StepNote]:
        """All notes on the first step, and the alarming ones on those folded under it."""
        return [
            note
            for step in range(first, last + 1)
            for notes in (self.traces.findings, self.notes)
            for note in notes.get(step, ())
            if note.alarming or step == first
        ]

    def _row_lines(self, row: StepRow, last: int, width: int) -> list[Text]:
        assert self.step_list
        kinds = [self.step_list.outline.kind(step) for step in range(row.step, last + 1)]
        if len(kinds) == 1:
            return self._step_lines(row, width)
        if row.minor:
            return [drawing.tally(kinds)]
        return [*self._step_lines(row, width), *indented([drawing.tally(kinds[1:])], 2)]

    def _step_lines(self, row: StepRow, width: int) -> list[Text]:
        markdown = partial(prose, self.app.console, PALETTES[self.app.theme].code)
        draw = partial(drawing.step_lines, row, width, prose=markdown)
        lines = draw(row.step in self._opened)
        if self.finder is None:
            return lines
        if row.step == self._hit and row.step not in self._opened:
            lines += self._hidden_hit(self.finder, lines, draw(True))
        for line in lines:
            for start, end in self.finder.spans(line.plain):
                line.stylize("hit", start, end)
        return lines

    def _hidden_hit(self, finder: "Finder", closed: list[Text], opened: list[Text]) -> list[Text]:
        """The lines around the hit, if it lies in a part that a closed step leaves out."""
        scores = [finder.best(line.plain).score for line in opened]
        if max(scores) <= max(finder.best(line.plain).score for line in closed):
            return []
        best = scores.index(max(scores))
        return opened[max(best - _CONTEXT_LINES, 1) : best + _CONTEXT_LINES + 1]


def facts(session: Session) -> Text:
    tokens = session.tokens.input + session.tokens.cached + session.tokens.output
    about = [
        folder_name(session.project),
        session.branch,
        session.model,
        counted(session.steps, "step"),
    ]
    if tokens:
        about.append(f"{rounded(tokens)} tokens")
    parts = [plain(session.agent, agent_tone(session.agent))]
    if session.archived:
        parts.append(Text("archived", "accent"))
    return joined([*parts, *(plain(fact, "muted") for fact in about)])
