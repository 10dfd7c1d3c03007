"""A list of any length, with items of any height. Only what is on screen is drawn.

The view is anchored to an item, not to a line, so the height of the whole is never needed.
"""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import BindingType
from textual.message import Message
from textual.strip import Strip

from sessions.tui import keys
from sessions.tui.widgets.line import Canvas

_WHEEL_LINES = 3
_CACHED_ITEMS = 512
GUTTER = 1


class LineList(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings("list")

    class Moved(Message):
        """The cursor is on another item."""

        def __init__(self, source: "LineList") -> None:
            super().__init__()
            self.source = source

    class Chosen(Message):
        """The item under the cursor was clicked."""

    def __init__(self, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.cursor = 0
        self._top = (0, 0)  # An item, and how many of its lines are above the view.
        self._drawn: dict[int, list[Text]] = {}
        self._strips: dict[tuple[int, int, bool, bool], Strip] = {}
        # For each line on screen, its item and its place in that.
        self._view: list[tuple[int, int]] | None = None

    @property
    def count(self) -> int:
        raise NotImplementedError

    def draw(self, index: int, width: int) -> list[Text]:
        """The lines of one item. There is at least one."""
        raise NotImplementedError

    def selectable(self, index: int) -> bool:
        return True

    def redraw(self) -> None:
        """Call this when items have changed."""
        self._drawn.clear()
        self._strips.clear()
        self.cursor = max(min(self.cursor, self.count - 1), 0)
        self._view = None
        self.refresh()

    def go(self, index: int, centred: bool = False) -> None:
        self.cursor = max(min(index, self.count - 1), 0)
        if centred:
            self._top = self._moved((self.cursor, 0), -(self.size.height // 3))
        self._reveal()
        self.post_message(self.Moved(self))

    def action_down(self) -> None:
        if (
            self._lines_shown(self.cursor)
            and self._visible()[-1][0] == self.cursor
            and self._is_cut_below()
        ):
            self._scroll(_WHEEL_LINES)
        elif (index := self._nearest(self.cursor + 1, 1)) is not None:
            self.go(index)
        else:
            self._scroll(1)

    def action_up(self) -> None:
        if self._top[0] == self.cursor and self._top[1]:
            self._scroll(-min(_WHEEL_LINES, self._top[1]))
        elif (index := self._nearest(self.cursor - 1, -1)) is not None:
            self.go(index)
        else:
            self._scroll(-1)

    def action_page_down(self) -> None:
        self._page(1)

    def action_page_up(self) -> None:
        self._page(-1)

    def action_first(self) -> None:
        self._top = (0, 0)
        self.go(self._nearest(0, 1) or 0)

    def action_last(self) -> None:
        self.go(self._nearest(self.count - 1, -1) or 0)
        self._top = (self.count, 0)
        self._scroll(0)

    def on_resize(self) -> None:
        self.redraw()
        self._reveal()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_WHEEL_LINES)

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        view = self._visible()
        if place is not None and place.y < len(view) and self.selectable(index := view[place.y][0]):
            if index == self.cursor:
                self.post_message(self.Chosen())
            else:
                self.go(index)

    def render_line(self, y: int) -> Strip:
        view = self._visible()
        index, number = view[y] if y < len(view) else (-1, 0)
        chosen = index == self.cursor and self.selectable(index)
        active = chosen and (self.has_focus or not self.can_focus)
        key = (index, number, chosen, active)
        if key not in self._strips:
            bar = Text("▌", "accent" if active else "faint") if chosen else " "
            text = Text.assemble(bar, self._lines(index)[number] if index >= 0 else "")
            self._strips[key] = self.strip(text, self.size.width, "chosen" if active else "none")
        return self._strips[key]

    def _lines(self, index: int) -> list[Text]:
        if index not in self._drawn:
            if len(self._drawn) > _CACHED_ITEMS:
                self._drawn.clear()
                self._strips.clear()
            self._drawn[index] = self.draw(index, max(self.size.width - 2 * GUTTER, 10))
        return self._drawn[index]

    def _visible(self) -> list[tuple[int, int]]:
        if self._view is None:
            height = self.size.height
            self._top = self._moved(self._top, 0)
            self._view = self._filled(height)
            if len(self._view) < height:  # The end does not scroll up into the view.
                self._top = self._moved(self._top, len(self._view) - height)
                self._view = self._filled(height)
        return self._view

    def _filled(self, height: int) -> list[tuple[int, int]]:
        index, above = self._top
        view = list[tuple[int, int]]()
        while index < self.count and len(view) < height:
            view += [(index, number) for number in range(above, len(self._lines(index)))]
            index += 1
            above = 0
        return view[:height]

    def _lines_shown(self, index: int) -> int:
        return sum(item == index for item, _ in self._visible())

    def _is_cut_below(self) -> bool:
        above = self._top[1] if self._top[0] == self.cursor else 0
        return above + self._lines_shown(self.cursor) < len(self._lines(self.cursor))

    def _moved(self, top: tuple[int, int], lines: int) -> tuple[int, int]:
        index = min(top[0], self.count)
        above = top[1] + lines
        while above < 0 and index > 0:
            index -= 1
            above += len(self._lines(index))
        while index < self.count and above >= len(self._lines(index)):
            above -= len(self._lines(index))
            index += 1
        return index, max(above, 0) if index < self.count else 0

    def _scroll(self, lines: int) -> None:
        if lines and self.size.height:
            self._visible()
            self._top = self._moved(self._top, lines)
        self._view = None
        self.refresh()

    def _reveal(self) -> None:
        if self.count and self.size.height:
            height = min(len(self._lines(self.cursor)), self.size.height)
            if self._top < (self.cursor, 0):
                self._top = max(self._top, self._moved((self.cursor, 0), height - self.size.height))
            self._top = min(self._top, (self.cursor, 0))
        self._scroll(0)

    def _page(self, direction: int) -> None:
        self._visible()
        before = self._top
        self._scroll(direction * max(self.size.height - 2, 1))
        shown = [index for index, _ in self._visible() if self.selectable(index)]
        if shown:
            at_edge = self._top == before
            self.cursor = shown[-1 if (direction > 0) == at_edge else 0]
            self.post_message(self.Moved(self))

    def _nearest(self, start: int, direction: int) -> int | None:
        return next(
            filter(self.selectable, range(start, self.count if direction > 0 else -1, direction)),
            None,
        )


class Page(LineList):
    """Text to read, with no cursor."""

    def __init__(self, write: Callable[[int], Sequence[Text]] = lambda _: ()) -> None:
        super().__init__()
        self._write = write
        self._text: Sequence[Text] = ()

    def show(self, write: Callable[[int], Sequence[Text]]) -> None:
        self._write = write
        self.redraw()

    @property
    def count(self) -> int:
        return len(self._text)

    def draw(self, index: int, width: int) -> list[Text]:
        return [self._text[index]]

    def selectable(self, index: int) -> bool:
        return False

    def redraw(self) -> None:
        self._text = self._write(max(self.size.width - 2 * GUTTER, 20))
        super().redraw()

    def _reveal(self) -> None:
        self._scroll(0)

    def _nearest(self, start: int, direction: int) -> int | None:
        return None
