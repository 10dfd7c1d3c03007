"""A few lines of text that are drawn for the width at hand, and the footer that is one of them."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import getters
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from sessions.tui import keys

if TYPE_CHECKING:
    from sessions.tui.app import SessionsApp

_GAP = "  "
_KEPT = ("help", "search", "back", "close")  # The footer has these however narrow it is.


class Canvas(Widget):
    """Draws `Text` whose styles are the theme's roles."""

    if TYPE_CHECKING:
        app = getters.app(SessionsApp)

    _ground: Style | None = None

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._ground = None

    def strip(self, text: Text, width: int, over: str = "none") -> Strip:
        """One line of exactly `width` cells, in the widget's colours and then the role `over`."""
        self._ground = self._ground or self.rich_style
        console = self.app.console
        whole = Text.assemble(text, style=self._ground + self.app.console.get_style(over))
        whole.truncate(width, overflow="ellipsis", pad=True)
        segments = (
            whole.render(console)
            if whole.spans
            else [Segment(whole.plain, console.get_style(whole.style))]
        )
        return Strip(segments, width)


class LineWidget(Canvas):
    def __init__(self, draw: Callable[[int], list[Text]], classes: str = "") -> None:
        super().__init__(classes=classes)
        self._draw = draw

    def redraw(self) -> None:
        """Laying the screen out again is slow, so that is asked for only when the size changes."""
        lines = self._draw(self.size.width)
        size = self.size
        fitted = self.styles.width is not None and self.styles.width.is_auto
        self.refresh(
            layout=len(lines) != size.height
            or (fitted and any(line.cell_len != size.width for line in lines))
        )

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return max((line.cell_len for line in self._draw(container.width)), default=0)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._draw(width))

    def render_line(self, y: int) -> Strip:
        lines = self._draw(self.size.width)
        return self.strip(lines[y] if y < len(lines) else Text(), self.size.width)


class Keys(LineWidget):
    """The keys of some places in the table, as many as fit."""

    def __init__(self, *places: str) -> None:
        super().__init__(self._hints)
        self.places = places

    def _hints(self, width: int) -> list[Text]:
        hints = list(self._all_hints())
        # The gap after the last hint is not drawn.
        room = width + len(_GAP) - sum(hint.cell_len for key, hint in hints if key.action in _KEPT)
        line = Text()
        for key, hint in hints:
            if key.action in _KEPT:
                line.append(hint)
            elif hint.cell_len <= room:
                line.append(hint)
                room -= hint.cell_len
        line.rstrip()
        return [line]

    def _all_hints(self) -> Iterator[tuple[keys.Key, Text]]:
        """Where two places have the same key, the first has it."""
        taken = set()
        for place in self.places:
            owner = "focused" if place == "ledger" else "screen"
            for key in keys.TABLE[place]:
                sign = keys.spelled(place, key, self.app.settings.keys)[0]
                if key.label and sign not in taken:
                    hint = Text.assemble((sign, "key"), (f" {key.label}{_GAP}", "muted"))
                    yield key, clickable(hint, f"{owner}.{key.action}")
                taken.add(sign)


def clickable(text: Text, action: str) -> Text:
    """`action` is ours, never text from a log."""
    text.stylize(Style(meta={"@click": action}))
    return text
