"""Cells side by side in one line."""

from rich.cells import cell_len
from rich.text import Text

from sessions.tui.widgets.text import plain


def cell(text: str, width: int, style: str = "", right: bool = False) -> Text:
    """Exactly `width` cells, and a gap after them. A column of no width is left out."""
    if not width:
        return Text()
    if right:
        text = " " * (width - cell_len(text)) + text
    line = plain(text, style)
    line.truncate(width, overflow="ellipsis", pad=True)
    return Text.assemble(line, "  ")


def widest(texts: set[str], head: str, most: int) -> int:
    """The width for a column, which is 0 if it would be empty."""
    cells = max(map(cell_len, texts), default=0)
    return min(max(cells, len(head)), most) if cells else 0


def row(*cells: Text) -> Text:
    """The cells, without the gap after the last."""
    line = Text.assemble(*cells)
    line.right_crop(2)
    return line
