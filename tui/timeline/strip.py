"""The whole session in two lines: how full the context was, and where things happened. A click jumps there."""

from rich.text import Text
from textual import events
from textual.strip import Strip

from sessions.model.events import Kind
from sessions.tui.timeline.view import TimelineView
from sessions.tui.widgets.line import Canvas

_BARS = "▁▂▃▄▅▆▇█"


class ContextStrip(Canvas):
    def __init__(self, view: TimelineView) -> None:
        super().__init__()
        self._view = view
        self._rows: tuple[Text, list[tuple[str, str]]] | None = None

    def redraw(self) -> None:
        self._rows = None
        self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if (place := event.get_content_offset(self)) is not None and self._steps:
            self._view.jump(min(place.x * self._steps // self.size.width + 1, self._steps))

    def render_line(self, y: int) -> Strip:
        if not (self._steps and self.size.width):
            return self.strip(Text())
        self._rows = self._rows or (self._bars(), self._marks())
        if y == 0:
            return self.strip(self._rows[0])
        marks = list(self._rows[1])
        marks[self._column(self._view.step)] = ("▲", "bold")
        return self.strip(Text.assemble(*marks))

    @property
    def _steps(self) -> int:
        return len(self._view.reel.outline.marks) if self._view.reel else 0

    def _column(self, step: int) -> int:
        return min(max(2 * step - 1, 0) * self.size.width // (2 * self._steps), self.size.width - 1)

    def _bars(self) -> Text:
        assert self._view.reel
        outline, width = self._view.reel.outline, self.size.width
        boundaries = {self._column(step) for step in outline.steps(Kind.COMPACTION)}
        peak, level, bars = max(outline.contexts) or 1, 0, Text()
        for column in range(width):
            start = column * self._steps // width
            level = max(outline.contexts[start : max((column + 1) * self._steps // width, start + 1)]) or level
            if column in boundaries:
                bars.append("┃", "accent")
                level = 0
            else:
                bars.append(_BARS[level * (len(_BARS) - 1) // peak], "faint")
        return bars

    def _marks(self) -> list[tuple[str, str]]:
        assert self._view.reel
        view, marks = self._view, [(" ", "")] * self.size.width
        failures = self._view.reel.outline.failures()
        layers = ((view.traces.checkpoints, "◆", "info"), (failures, "·", "bad"), (view.alarms, "✗", "bad"))
        for steps, sign, tone in layers:
            for step in steps:
                marks[self._column(step)] = (sign, tone)
        return marks
