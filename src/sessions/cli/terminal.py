"""Writes to the terminal. Colour is for a person only, and escapes in a log are never passed on."""

import io
import os
import sys
from collections.abc import Iterable
from itertools import islice
from typing import Literal

from sessions.errors import SessionsError
from sessions.model.text import printable

Style = Literal["", "bold", "dim", "accent", "good", "bad", "info", "hit"]
_CODES = {
    "bold": "1",
    "dim": "2",
    "accent": "33",
    "good": "32",
    "bad": "31",
    "info": "36",
    "hit": "1;33",
}
_VALUES_AT_ONCE = 200
_AGENT_COLOURS = (173, 74, 140, 69, 107, 175, 143, 73)  # Legible on a dark or a light ground.
_CODES |= {f"agent{place}": f"38;5;{code}" for place, code in enumerate(_AGENT_COLOURS)}


def prepare() -> None:
    """Pipes get UTF-8 whatever the locale; a terminal gets what it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def paint(text: object, style: Style = "") -> str:
    """`text` made safe to print, in colour on a terminal.

    Everything from a log goes through here.
    """
    safe = printable(str(text))
    if style and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return f"\x1b[{_CODES[style]}m{safe}\x1b[0m"
    return safe


def warn(message: str) -> None:
    print(f"sessions: {printable(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    """Print plain values or msgspec structs."""
    import json

    print(json.dumps(value, ensure_ascii=False, default=_builtins))


def print_json_list(values: Iterable[object]) -> None:
    """The same for a long list, which is never in memory as a whole."""
    import msgspec

    remaining = iter(values)
    separator = ""
    print("[", end="")
    while some := list(islice(remaining, _VALUES_AT_ONCE)):
        spaced = msgspec.json.format(msgspec.json.encode(some), indent=0)
        print(separator + spaced[1:-1].decode(), end="")
        separator = ", "
    print("]")


def _builtins(value: object) -> object:
    import msgspec

    return msgspec.to_builtins(value)


def width() -> int:
    """Columns to fit lines into. A pipe has no edge to speak of."""
    return os.get_terminal_size().columns or 80 if sys.stdout.isatty() else 200


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str, yes: bool) -> bool:
    """Ask the person, unless --yes answered already."""
    if yes:
        return True
    if not interactive():
        raise SessionsError(
            "Nothing was changed: there is no terminal to ask in. Add --yes to go ahead."
        )
    print(f"{printable(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
