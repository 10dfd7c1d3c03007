"""What an agent's module declares about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from sessions.indexers.base.scan import Home, Scan, Source
    from sessions.model.batch import Batch


class LaunchForms(NamedTuple):
    """How to start the agent with a first prompt. No form may loosen its approvals or sandbox."""

    # "{prompt}" stands for the text, "{file}" for a file that holds it, "{packet}" for its id.
    argv: tuple[str, ...]
    stdin: bool = False  # The text goes to standard input instead.
    asking: tuple[str, ...] = ()  # The option that stops it from approving everything by default.
    unattended: bool = False  # It approves everything by default, and no option stops that.


class Profile(NamedTuple):
    """How an agent is pointed to another home than its usual one."""

    variable: str
    # Those that lie directly in that home, and hold the logs. With none, it names the log itself.
    folders: tuple[str, ...] = ()
    archive: str = ""  # The one among them whose sessions `Agent.unarchive` must first bring back.

    nested: str = ""  # A folder in the usual home that holds further homes.


class Agent(NamedTuple):
    name: str
    title: str
    roots: Callable[[Home], Iterable[str]]  # The folders that hold its history in one home.
    find: Callable[[str, Scan], Iterable[Source]]  # The sources under one root.
    read: Callable[[Source, bytes | None], Iterator[Batch]]  # From a cursor, or from the start.
    # Against what. "source" is shown as experimental.
    tested: Literal["program", "sample", "source"]
    # Raise it when `read` changes its results: logs that still exist are read again.
    version: int = 1
    launch: LaunchForms | None = None
    resume: tuple[str, ...] = ()  # "{id}" and "{path}" stand for the session's.
    resumes_anywhere: bool = False  # Else only in the folder in which the session began.
    resume_with: LaunchForms | None = None  # The same, with a first prompt.
    unarchive: tuple[str, ...] = ()
    profile: Profile | None = None
    session_variable: str = ""  # Tells the commands that the agent runs which session they are in.
    rule_files: tuple[str, ...] = ("AGENTS.md",)  # What it loads from a project by itself.
    # Whether the log at this path is an editor's, whose sessions no command can resume.
    kept_by_editor: Callable[[str], bool] | None = None
