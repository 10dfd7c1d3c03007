"""Adds pins to AGENTS.md, where a team and agents without hooks can read them."""

import os
import re
from collections.abc import Iterable

from sessions.file_edit import FileEdit, newline_of, read_text
from sessions.language.similarity import bare_text
from sessions.rules.pins import StandingPin

NAME = "AGENTS.md"
_HEADING = "## Standing rules"
# The heading, and the list under it.
_SECTION = re.compile(
    rf"^{_HEADING}[ \t]*(?=\r?$)(?P<items>(?:\r?\n)*(?:\r?\n(?:[-*] |  )[^\r\n]*)+)?", re.MULTILINE
)


def plan_write(folder: str, pins: Iterable[StandingPin]) -> FileEdit:
    """Plan to add the rules that the file does not hold yet. Nothing is removed."""
    path = os.path.join(folder, NAME)
    before = read_text(path)
    text = before or ""
    held = set(map(_bare, _statements(text)))
    wordings = dict.fromkeys(pin.wording for pin in pins)
    missing = [wording for wording in wordings if _bare(wording) not in held]
    if not missing:
        return FileEdit(path, before, before)
    newline = newline_of(text)
    items = "".join(f"{newline}- {wording}" for wording in missing)
    section = _SECTION.search(text)
    if section:
        gap = "" if section["items"] else newline
        after = text[: section.end()] + gap + items + text[section.end() :]
    else:
        after = text + _gap_after(text, newline) + _HEADING + newline + items + newline
    return FileEdit(path, before, after, new_mode=0o644)


def _statements(text: str) -> list[str]:
    """The text's lines, and its sentences."""
    return [*text.splitlines(), *re.split(r"(?<=[.!])\s|[。！\n]", text)]


def _bare(statement: str) -> str:
    """A statement without its list mark, case, spaces and emphasis."""
    return bare_text(re.sub(r"^\W*(?:\d+[.)])?", "", statement))


def _gap_after(text: str, newline: str) -> str:
    """What it lacks of a blank line at its end."""
    if not text.strip("\ufeff") or text.endswith(newline * 2):
        return ""
    return newline if text.endswith("\n") else newline * 2
