"""What a config file with a mistake in it still says about the settings that hooks must respect."""

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import Any

_OPENING = re.compile(
    r"""^[ \t]*(?P<table>\[+)?["']?(?P<name>[A-Za-z_]{2,})["']?[ \t]*[=:\[\]]""", re.M
)
_COMMENT_LINE = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_PATH = re.compile(
    r""""([^"\n]+)"|'([^'\n]+)'               # in quotes
    |((?:[~/$%]|[A-Za-z]:)[^\s"'“”,\]]+)      # without, or with one missing
    """,
    re.VERBOSE,
)
_NAMES = ("exclude", "homes", "guard")


def salvaged(text: str, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """The `earlier` settings, plus every folder that `text` seems to exclude.

    A project must not be stored because of a missing comma, nor a guard stay on against a wish.
    """
    values = {**earlier, "guard": True}
    for name, value in _attempts(_COMMENT_LINE.sub("", text)):
        if name == "guard":
            values[name] = not re.search(r"(?i)\b(?:f\w+|off|no|0)\b", value.partition("#")[0])
        else:
            paths = ["".join(parts) for parts in _PATH.findall(value)]
            values[name] = list(dict.fromkeys([*values.get(name, ()), *paths]))
    return values


def _attempts(text: str) -> Iterator[tuple[str, str]]:
    """The setting that each statement was meant to be, and the text of its value."""
    openings = list(_OPENING.finditer(text))
    for place, opening in enumerate(openings):
        name = opening["name"].lower()
        meant = ["exclude"] if "exclu" in name else difflib.get_close_matches(name, _NAMES, 1, 0.75)
        later = openings[place + 1 :]
        if opening["table"]:
            later = [other for other in later if other["table"]]
        if meant:
            yield meant[0], text[opening.end() : later[0].start() if later else None]
