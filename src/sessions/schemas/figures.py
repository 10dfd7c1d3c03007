"""Sums over sessions: `usage` and `audit`."""

from typing import Literal

from sessions.schemas.base import Document
from sessions.schemas.history import TokenCounts


class UsageRow(Document):
    """Tokens and their list price. The four counts do not overlap."""

    key: str
    """The day, the project's folder, the model, the agent or the session's id"""
    input: int
    """Neither read from the cache nor written to it"""
    cache_read: int
    cache_write: int
    output: int
    """Reasoning included"""
    dollars: float | None
    """Null if none of the row's models has a price"""
    unpriced: list[str]
    """The models that `dollars` leaves out"""
    calls: int
    """Without those of which a log gives only the sum"""
    title: str
    """For a session"""


class CountedStep(Document):
    """A step that a figure counts against its session."""

    session: str
    step: int
    text: str


class AuditShare(Document):
    """So many out of so many."""

    count: int
    of: int
    unknown: int
    """Cases that the log cannot decide. They are in neither number"""
    steps: list[CountedStep]


class AuditBoundary(Document):
    """How long work took to go on after a break."""

    session: str
    step: int
    after: Literal["compaction", "resume", "handoff"]
    productive_at: int | None
    """The first edit or check. Null if none came before the next boundary"""
    calls: int
    seconds: float


class AuditLatency(Document):
    """The way from a boundary to the first edit or check."""

    median_calls: float | None
    median_seconds: float | None
    boundaries: list[AuditBoundary]


class AuditRow(Document):
    """The long-task figures of a session or a group."""

    name: str
    """A session's id, a project's folder, an agent or a model"""
    title: str
    sessions: int
    compactions: int
    constraints_retained: AuditShare
    open_items_lost: AuditShare
    work_repeated: AuditShare
    false_green: AuditShare
    recovery_latency: AuditLatency
    summary_conflicts: AuditShare
    tokens: TokenCounts
    dollars: float | None
    unpriced: list[str]
    """The models that `dollars` leaves out"""
    active_seconds: float
    elapsed_seconds: float


class Audit(Document):
    """The figures of each group, and of all."""

    by: Literal["session", "project", "agent", "model"]
    rows: list[AuditRow]
    total: AuditRow
