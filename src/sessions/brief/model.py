"""A brief. Its fields are the JSON of `sessions brief`."""

from typing import Literal

from msgspec import Struct

from sessions.model.ledger import Evidence, Finding
from sessions.progress.commits import LoggedCommit

State = Literal[
    "working",  # Its agent is running, and in the middle of a turn.
    "asking",  # It ends on a question to the person.
    "limited",  # A usage limit stopped it.
    "error",  # An error of the agent's program stopped it.
    "interrupted",  # The person stopped it.
    "unfinished",  # The log ends in the middle of a turn.
    "handed-on",  # Another session took over.
    "answered",  # The last prompt has its answer, but something is open, failing or false.
    "finished",  # The last prompt has its answer, and nothing is known against it.
    "empty",  # Nothing was asked.
]


class FileChanges(Struct, kw_only=True):
    path: str
    added: int = 0
    removed: int = 0
    action: Literal["add", "update", "delete"] = "update"
    counted: bool = True  # False if a command changed it, and nothing shows by how many lines.


class SessionLine(Struct, kw_only=True):
    id: str
    agent: str
    title: str
    state: State


class Brief(Struct, kw_only=True):
    goal: str
    proposal: str = ""  # Where the goal is a "yes": what it accepts.
    task: str = ""  # Where the goal is a follow-up: the task that it belongs to.
    state: State
    detail: str = ""  # The open question, the error, or the agent that took over.
    resets: float | None = None  # When a usage limit is lifted.
    open: list[str] = []  # Todos and acceptance criteria.
    files: list[FileChanges] = []  # Most changed first.
    commits: list[LoggedCommit] = []  # Oldest first.
    pull_requests: list[str] = []
    checks: list[Evidence] = []  # The runs that no later one has superseded, newest first.
    findings: list[Finding] = []  # Gravest first, then newest first.
    answer: str = ""  # The agent's last words, which nothing has verified.
    answer_step: int = 0
    started: float
    updated: float
    seconds: float  # At work, without the long pauses.
    tokens: int = 0
    dollars: float | None = None  # At list prices.
    unpriced: list[str] = []  # The models whose tokens `dollars` leaves out.
    branch: str = ""
    sessions: list[SessionLine] = []  # Oldest first.
