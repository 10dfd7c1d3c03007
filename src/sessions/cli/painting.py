"""Paints the tones of `views` in the terminal."""

from sessions.cli.terminal import Style, paint
from sessions.views.lines import Line

STYLES: dict[str, Style] = {
    "": "",
    "bold": "bold",
    "good": "good",
    "bad": "bad",
    "accent": "accent",
    "info": "info",
    "muted": "dim",
    "faint": "dim",
}


def painted(line: Line) -> str:
    return paint(line.text, STYLES[line.tone])
