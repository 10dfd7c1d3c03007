"""A few lines of text that are drawn for the width at hand, and the footer that is one of them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text
from textual import getters
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from sessions.tui import keys

if TYPE_CHECKING:
    from sessions.tui.app import SessionsApp


class Canvas(Widget):
    """Draws `Text` whose styles are the theme's roles."""

    if TYPE_CHECKING:
        app = getters.app(SessionsApp)

    def strip(self, text: Text) -> Strip:
        whole = Text.assemble(text)
        whole.truncate(self.size.width, overflow="ellipsis", pad=True)
        return Strip(whole.render(self.app.console)).apply_style(self.rich_style)


class Line(Canvas):
    def __init__(self, draw: Callable[[int], list[Text]], classes: str = "") -> None:
        super().__init__(classes=classes)
        self._draw = draw

    def redraw(self) -> None:
        self.refresh(layout=True)

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return max((line.cell_len for line in self._draw(container.width)), default=0)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._draw(width))

    def render_line(self, y: int) -> Strip:
        lines = self._draw(self.size.width)
        return self.strip(lines[y] if y < len(lines) else Text())


class Keys(Line):
    """The keys of some places in the table, as many as fit."""

    def __init__(self, *places: str) -> None:
        super().__init__(self._hints)
        self.places = places

    def _hints(self, width: int) -> list[Text]:
        line, taken = Text(), set()
        for place in self.places:
            for key in keys.TABLE[place]:
                sign = keys.spelled(place, key, self.app.settings.keys)[0]
                hint = Text.assemble((sign, "key"), (f" {key.label}  ", "muted"))
                if key.label and sign not in taken and line.cell_len + hint.cell_len <= width + 2:
                    owner = "focused" if place == "ledger" else "screen"
                    line.append(clickable(hint, f"{owner}.{key.action}"))
                taken.add(sign)
        line.rstrip()
        return [line]


def clickable(text: Text, action: str) -> Text:
    """`action` is ours, never text from a log."""
    text.stylize(Style(meta={"@click": action}))
    return text
