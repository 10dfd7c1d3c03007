"""A session's brief, drawn to fit the room that it has."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip

from sessions.model.session import Session
from sessions.store.history import History
from sessions.tui import jobs
from sessions.tui.widgets.line import Canvas
from sessions.tui.widgets.text import plain

if TYPE_CHECKING:
    from sessions.brief.model import Brief
    from sessions.views.brief import BriefLine


class BriefView(Canvas):
    class Chosen(Message):
        """A line was clicked. `step` is the one that it is about, or 0."""

        def __init__(self, step: int) -> None:
            super().__init__()
            self.step = step

    def __init__(self, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._number = 0
        self._brief: Brief | None = None
        self._lines: list[BriefLine] = []

    def show(self, session: Session) -> None:
        """The same session's earlier brief stays until the new one is ready."""

        def load(history: History) -> "Brief":
            from sessions.brief.build import brief_of

            return brief_of(history, session)

        if session.number != self._number:
            self._number = session.number
            self._take(None)
        jobs.run(self, "brief", load, self._take)

    def on_resize(self) -> None:
        self._take(self._brief)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        is_on_a_line = offset is not None and offset.y < len(self._lines)
        self.post_message(self.Chosen(self._lines[offset.y].step if offset and is_on_a_line else 0))

    def render_line(self, y: int) -> Strip:
        spans = self._lines[y].spans if y < len(self._lines) else []
        text = Text.assemble(*(plain(span.text, span.tone or "") for span in spans))
        return self.strip(text, self.size.width)

    def _take(self, brief: "Brief | None") -> None:
        self._brief = brief
        self._lines = []
        if brief:
            from sessions.views.brief import lines

            self._lines = lines(brief, self.size.width, self.size.height)
        self.refresh()
