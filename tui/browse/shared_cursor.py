"""A list that shares one cursor with another, while the search box keeps the focus."""

from textual import events
from textual.message import Message

from sessions.tui.widgets.line_list import LineList


class SharedCursorList(LineList, can_focus=False):
    class Clicked(Message):
        """A list that lacks the cursor was clicked."""

        def __init__(self, source: "SharedCursorList", index: int) -> None:
            super().__init__()
            self.source = source
            self.index = index

    def __init__(self, classes: str = "", has_cursor: bool = True) -> None:
        super().__init__(classes)
        self.has_cursor = has_cursor

    def selectable(self, index: int) -> bool:
        return self.has_cursor

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        view = self._visible()
        if not self.has_cursor and place is not None and place.y < len(view):
            event.prevent_default()
            self.post_message(self.Clicked(self, view[place.y][0]))
