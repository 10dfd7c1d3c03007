"""The state of one running session."""

import math

from msgspec import Struct

from sessions.indexers.base.presence import Sign, State
from sessions.model.ledger import Level
from sessions.model.session import Session

STATES: tuple[State, ...] = ("asking", "limited", "idle", "working")  # The most urgent first.


class Activity(Struct, frozen=True):
    state: State
    detail: str  # What it asks, which limit it hit, how its turn ended, or what it works on.
    since: float
    until: float | None = None  # When a limit resets, if the log says.
    level: Level = "note"  # Of the finding that `detail` tells, for an idle session.


class SessionStatus(Struct, frozen=True):
    agent: str
    sign: Sign
    session: Session | None  # None until the agent has logged a first step.
    activity: Activity
    context_tokens: int = 0

    @property
    def id(self) -> str:
        return self.sign.session

    @property
    def cwd(self) -> str:
        return self.sign.cwd or (self.session.cwd if self.session else "")

    @property
    def context_percent(self) -> int | None:
        """How full the context is. None where the log does not give its size."""
        if not (self.session and self.session.context_window and self.context_tokens):
            return None
        return min(math.ceil(100 * self.context_tokens / self.session.context_window), 100)
