"""What a bisection is asked, and what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sessions.checkpoints.diffs import Changed
from sessions.checkpoints.store import Store
from sessions.model.events import Event
from sessions.model.session import Session

DEFAULT_TIMEOUT = 600

Outcome = Literal["passed", "failed", "skipped", "timed out"]
Cause = Literal[
    "step",
    "start-fails",
    "end-passes",
    "no-change",
    "skipped",
    "between-steps",
    "gap",
    "overlap",
    "other-session",
]


@dataclass(frozen=True, kw_only=True)
class BisectRequest:
    command: str
    folder: str = ""  # Where it runs, relative to the session's folder.
    good: int | None = None  # A step after which it passed.
    bad: int | None = None  # A step after which it failed.
    in_place: bool = False
    timeout: float = DEFAULT_TIMEOUT  # Seconds, for each run.
    borrowed: Sequence[str] = ()  # Paths under the root that every run gets as they are now.


class Run(NamedTuple):
    """One run of the command."""

    label: str  # Such as "after step 14".
    checkpoint: str
    outcome: Outcome
    exit_code: int | None
    output: str  # Its end, masked.
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """Where the break is, or why that cannot be said."""

    cause: Cause
    reason: str  # In a sentence or two.
    step: Event | None = None
    suspects: Sequence[int] = ()  # Where no step is named, those that it may be.
    changes: Sequence[Changed] = ()  # From the last files that pass to the first that fail.
    output: str = ""  # Of the run that the verdict rests on.


@dataclass(frozen=True, kw_only=True)
class BisectResult:
    session: Session
    store: Store
    verdict: Verdict
    prompt: Event | None = None
    runs: list[Run] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
