"""Rows of cells as aligned columns that fit the terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sessions.cli import terminal
from sessions.cli.listing import cells_of, fitted
from sessions.cli.terminal import Style, paint

_GAP = "  "
_TONE_STYLES: dict[str, Style] = {"muted": "dim", "faint": "dim", "plain": ""}


class Column(NamedTuple):
    head: str
    right: bool = False
    least: int = 0  # It may be cut down to this width. 0 means that it is never cut.


class Cell(NamedTuple):
    text: str
    tone: str = "plain"  # A terminal style, or one of the views' tones.


def table(
    columns: Sequence[Column], rows: Sequence[Sequence[Cell]], heads: bool = True
) -> Iterator[str]:
    """A column with nothing in it is left out."""
    used = [place for place in range(len(columns)) if any(row[place].text for row in rows)]
    if heads and rows:
        rows = [[Cell(column.head, "dim") for column in columns], *rows]
    widths = {place: max(cells_of(row[place].text) for row in rows) for place in used}
    _shrink(widths, columns, terminal.width() - len(_GAP) * (len(used) - 1))
    for row in rows:
        cells = (_aligned(row[place], columns[place], widths[place]) for place in used)
        yield _GAP.join(cells).rstrip()


def _shrink(widths: dict[int, int], columns: Sequence[Column], room: int) -> None:
    """Take from the widest column that can give, until the row fits."""
    for place in widths:
        widths[place] = min(widths[place], room)
    while sum(widths.values()) > room:
        spare = [place for place, width in widths.items() if 0 < columns[place].least < width]
        if not spare:
            return
        widths[max(spare, key=lambda place: widths[place] / columns[place].least)] -= 1


def _aligned(cell: Cell, column: Column, width: int) -> str:
    text = cell.text if cells_of(cell.text) <= width else fitted(cell.text, width)
    padding = " " * (width - cells_of(text))
    style = _TONE_STYLES.get(cell.tone, cell.tone)
    painted = paint(text, style) if text else ""  # type: ignore[arg-type]
    return padding + painted if column.right else painted + padding
