"""Markdown as lines. HTML in it stays text, and a link is shown, never made clickable."""

import copy
import re
from functools import cache
from typing import TYPE_CHECKING

from rich.console import Console
from rich.style import Style
from rich.text import Text

from sessions.model.text import printable
from sessions.tui.widgets.text import wrapped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from rich.markdown import Markdown

_MARKUP = re.compile(r"[`*#|]|^\s*(?:[->]|\d+\.) |\]\(", re.MULTILINE)


def prose(console: Console, code_theme: str, text: str, width: int, limit: int) -> list[Text]:
    source = "\n".join(printable(text[: limit * width]).split("\n", 2 * limit)[: 2 * limit])
    if not _MARKUP.search(source):
        return wrapped(source, width, limit=limit)
    blank, parser = _tools(code_theme)
    document = copy.copy(blank)
    document.parsed = parser.parse(source)
    lines = []
    for segments in console.render_lines(
        document, console.options.update(width=width, height=None), pad=False
    )[:limit]:
        # An entity such as &#27; becomes a character only here.
        line = Text.assemble(
            *((printable(segment.text), _on_our_background(segment.style)) for segment in segments)
        )
        line.rstrip()
        lines.append(line)
    return lines[1:] if lines and not lines[0] else lines


@cache
def _tools(code_theme: str) -> tuple["Markdown", "MarkdownIt"]:
    from markdown_it import MarkdownIt
    from rich.markdown import Markdown

    parser = (
        MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "lheading"])
    )
    return Markdown("", code_theme, hyperlinks=False), parser


@cache
def _on_our_background(style: Style | None) -> Style:
    return Style(color=style.color, bold=style.bold, italic=style.italic) if style else Style()
