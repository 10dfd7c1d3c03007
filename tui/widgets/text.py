"""Styled lines. A log's text enters only through `plain` and `wrapped`, and never as markup."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rich.cells import cell_len, chop_cells
from rich.text import Text

from sessions.model.text import printable
from sessions.views.lines import Line
from sessions.views.steps import DIFF_TONES

_BREAK_CELLS = 24  # How far back from the edge a line may break at a space.
_LEAD = re.compile(r" *(?:[-*•] |\d{1,3}[.)] )?")  # An indent, and the mark of a list item.


def plain(text: object, style: str = "") -> Text:
    return Text(printable(str(text)).replace("\n", " ").expandtabs(4), style, end="")


def wrapped(text: str, width: int, style: str = "", limit: int = 2000) -> list[Text]:
    """At most `limit` lines of at most `width` cells. A wrapped line keeps its indent."""
    width = max(width, 8)
    source = printable(text[: limit * width]).expandtabs(4).split("\n")
    lines = (part for line in source for part in _parts(line, width))
    return [Text(line, style, end="") for line in islice(lines, limit)]


def _parts(line: str, width: int) -> Iterator[str]:
    lead = _LEAD.match(line)
    indent = min(lead.end(), width // 2) if lead else 0
    while cell_len(line[: width + 1]) > width:
        head = chop_cells(line[: width + 1], width)[0]
        space = line.rfind(" ", max(len(head) - _BREAK_CELLS, indent + 1), len(head) + 1)
        if space < 0:
            yield head
            rest = line[len(head) :]
        else:
            yield line[:space]
            rest = line[space + 1 :]
        line = " " * indent + rest
    yield line


def hanging(sign: Text, text: str, width: int, style: str = "", limit: int = 2000) -> list[Text]:
    """`text` wrapped to the right of `sign`."""
    first, *rest = wrapped(text, width - sign.cell_len, style, limit + 1)
    lines = [Text.assemble(sign, first), *indented(rest[: limit - 1], sign.cell_len)]
    if len(rest) >= limit:
        lines[-1].truncate(width - 1)
        lines[-1].append("…", "faint")
    return lines


def indented(lines: list[Text], cells: int) -> list[Text]:
    return [Text.assemble(" " * cells, line) for line in lines]


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with `right` at its edge. `left` gives way."""
    left = left.copy()
    gap = " " if right else ""
    left.truncate(max(width - right.cell_len - len(gap), 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, gap, right)


def diff_lines(diff: str, limit: int = 2000) -> list[Text]:
    return [
        plain(line[:400], DIFF_TONES.get(line[:1], "muted"))
        for line in diff.split("\n", limit)[:limit]
        if diff
    ]


def report_lines(lines: Iterable[Line], width: int) -> list[Text]:
    return [part for line in lines for part in wrapped(line.text, width, line.tone)]


def joined(parts: list[Text], separator: str = " · ") -> Text:
    return Text(separator, "faint").join(Text.assemble(part) for part in parts if part)
