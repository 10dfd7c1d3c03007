"""What blame works with, and what it finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sessions.model.events import Event
from sessions.model.ledger import Evidence
from sessions.model.session import Session
from sessions.repository import Commit

Source = Literal["checkpoint", "log"]


class ChangedLines(NamedTuple):
    """Some lines as they were before a change, and after it."""

    before: list[str]
    after: list[str]
    whole: bool = False  # They are the whole file.
    start: int | None = None  # Where the log says that `after` begins, counting from 0.


@dataclass(eq=False, kw_only=True)
class StepEdit:
    """One step's change to the file."""

    session: Session
    event: Event
    time: float
    source: Source
    passages: list[ChangedLines] = field(default_factory=list)
    elsewhere: bool = False  # It was made in another worktree of the project.


@dataclass(frozen=True, eq=False, kw_only=True)
class Author:
    """A step that wrote lines."""

    session: Session
    event: Event
    source: Source
    prompt: Event | None
    check: Evidence | None  # The first that passed afterwards, else the last that failed.


class BlamedLine(NamedTuple):
    path: str  # Relative to the project's root.
    number: int | None  # None where a commit only removed lines.
    text: str
    author: Author | None
    commit: Commit | None = None  # None for a line that is not committed.


@dataclass(frozen=True)
class Blame:
    lines: list[BlamedLine]
    commit: Commit | None = None  # The one that was asked about.
    content: list[str] = field(default_factory=list)  # Every line of the file that was asked about.
    remarks: list[str] = field(default_factory=list)


def lines_of(text: str) -> list[str]:
    """Split as git does. Line endings are left out, since logs do not keep them."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def comparable(lines: list[str]) -> list[str]:
    """The lines with two spaces for each leading tab, which is how some agents log a diff."""
    return [_without_tabs(line) if line.startswith("\t") else line for line in lines]


def _without_tabs(line: str) -> str:
    rest = line.lstrip("\t")
    return "  " * (len(line) - len(rest)) + rest


def decoded_lines(content: bytes) -> list[str]:
    return lines_of(content.decode(errors="replace"))
