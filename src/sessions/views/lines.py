"""A report as lines with a tone each, for the terminal and the app to paint."""

from typing import Literal, NamedTuple

from sessions.views.step_notes import Tone


class Line(NamedTuple):
    text: str = ""
    tone: Tone | Literal["", "bold"] = ""
