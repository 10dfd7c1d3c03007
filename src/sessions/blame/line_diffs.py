"""Which lines a change wrote. git decides, so that the answer is the one `git blame` would give."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sessions import git
from sessions.blame.model import ChangedLines

_MARKS = re.compile(
    rb"""^diff\ --git\ a/old/(?P<file>\d+)
    |^@@\ -(?P<old>\d+)(?:,(?P<removed>\d+))?\ \+(?P<new>\d+)(?:,(?P<added>\d+))?\ @@""",
    re.MULTILINE | re.VERBOSE,
)


class Replacement(NamedTuple):
    removed: range  # Places in a passage's `before`,
    added: range  # and in its `after`.


def replacements(passages: Sequence[ChangedLines]) -> list[list[Replacement]]:
    """Each passage's replacements, in the order of its lines. One process serves them all."""
    found: list[list[Replacement]] = [[] for _ in passages]
    current: list[Replacement] = []
    for mark in _MARKS.finditer(_diff(passages)):
        if mark["file"]:
            current = found[int(mark["file"])]
        else:
            removed = _places(mark["old"], mark["removed"])
            current.append(Replacement(removed, _places(mark["new"], mark["added"])))
    return found


def _diff(passages: Sequence[ChangedLines]) -> bytes:
    if not passages:
        return b""
    with tempfile.TemporaryDirectory(prefix="sessions-blame-") as folder:
        for side in ("old", "new"):
            Path(folder, side).mkdir()
        for number, passage in enumerate(passages):
            for side, lines in (("old", passage.before), ("new", passage.after)):
                text = "\n".join([*lines, ""])
                Path(folder, side, str(number)).write_bytes(text.encode(errors="replace"))
        environment = git.environment(
            GIT_CONFIG_GLOBAL=os.devnull,
            GIT_CONFIG_NOSYSTEM="1",
            GIT_CEILING_DIRECTORIES=os.path.dirname(folder),
        )
        arguments = ["diff", "--no-index", "--no-renames", "--text", "-U0", "old", "new"]
        return git.run(arguments, folder, environment, accept=(0, 1)).stdout


def _places(start: bytes, count: bytes | None) -> range:
    """A hunk counts from 1, and an empty one names the line before it."""
    length = 1 if count is None else int(count)
    first = int(start) - 1 if length else int(start)
    return range(first, first + length)
