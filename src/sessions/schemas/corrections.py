"""Your own word on a ledger: `pin`, `rules`, `dismiss`, `tick`, `goal` and `close`."""

from typing import Literal

from sessions.schemas.base import Document


class Pinned(Document):
    """A new pin. It has either `session` or `project`."""

    id: str
    text: str
    session: str = ""
    project: str = ""
    """A folder, or `*` for everywhere"""


class PinnedRule(Document):
    """A pin that holds in this project."""

    id: str
    text: str
    scope: Literal["project", "everywhere"]
    created: float
    check: str
    """A command that must pass"""
    files: str
    """A path or glob that must exist"""
    count: int | None
    """How many files must match"""
    sessions: list[str]
    """Where it was said, if it began as a suggestion"""
    guarded: bool
    """The guard can tell a step that breaks it"""
    told: bool
    """It fits in what a new session is told"""
    enforced: int
    """How often the guard stopped a step for it"""
    broken: int
    """In how many sessions it was broken"""


class SuggestedRule(Document):
    """A rule that you keep saying."""

    id: str
    text: str
    sessions: list[str]
    """Where it was said, oldest first"""
    agents: list[str]
    other_projects: int
    """In how many of those it was said too"""
    said_after_breach: bool
    meanings: list[str]
    """A key for each wording"""


class Rules(Document):
    """A project's rules, after any change that was asked for."""

    project: str
    pinned: list[PinnedRule]
    suggested: list[SuggestedRule]


class Dismissal(Document):
    """A finding or an obligation that was struck. It has either `session` or `project`."""

    id: str
    text: str
    dismissed: bool
    """False after `--undo`"""
    session: str = ""
    project: str = ""


class Tick(Document):
    """An item that was marked as done."""

    id: str
    text: str
    ticked: bool
    """False after `--undo`"""
    session: str


class Goal(Document):
    """A session's goal."""

    session: str
    goal: str | None


class Closed(Document):
    """A session whose open items were ended."""

    session: str
    closed: bool
    """False after `--undo`"""
