"""The whole session in two lines: how full the context was, and where things happened."""

from collections.abc import Iterable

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
        self._rows: tuple[Strip, Strip] | None = None

    def redraw(self) -> None:
        self._rows = None
        self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if (place := event.get_content_offset(self)) is not None and self._steps:
            self._view.jump(min(place.x * self._steps // self.size.width + 1, self._steps))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._rows = None

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        if not (self._steps and width):
            return self.strip(Text(), width)
        bars, marks = self._rows = self._rows or (
            self.strip(self._bars(), width),
            self.strip(self._marks(), width),
        )
        if y == 0:
            return bars
        [here] = self._columns([self._view.step])
        return Strip.join(
            [marks.crop(0, here), self.strip(Text("▲", "bold"), 1), marks.crop(here + 1)]
        )

    @property
    def _steps(self) -> int:
        return len(self._view.step_list.outline.marks) if self._view.step_list else 0

    def _columns(self, steps: Iterable[int]) -> set[int]:
        width = self.size.width
        count = self._steps
        return {min(max(2 * step - 1, 0) * width // (2 * count), width - 1) for step in steps}

    def _bars(self) -> Text:
        assert self._view.step_list
        outline = self._view.step_list.outline
        width = self.size.width
        boundaries = self._columns(outline.steps(Kind.COMPACTION))
        peak = max(outline.contexts) or 1
        level = 0
        bars = Text(style="faint")
        for column in range(width):
            start = column * self._steps // width
            level = (
                max(outline.contexts[start : max((column + 1) * self._steps // width, start + 1)])
                or level
            )
            if column in boundaries:
                bars.append("┃", "accent")
                level = 0
            else:
                bars.append(_BARS[level * (len(_BARS) - 1) // peak])
        return bars

    def _marks(self) -> Text:
        assert self._view.step_list
        view = self._view
        marks = [(" ", "")] * self.size.width
        failures = self._view.step_list.outline.failures()
        layers = (
            (view.traces.checkpoints, "◆", "info"),
            (failures, "·", "muted"),
            (view.steps_with("accent"), "!", "accent"),
            (view.steps_with("bad"), "✗", "bad"),
        )
        for steps, sign, tone in layers:
            for column in self._columns(steps):
                marks[column] = (sign, tone)
        return Text.assemble(*marks)
