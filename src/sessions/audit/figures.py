"""The audit's figures. These fields are its JSON; docs/evidence.md defines each."""

from collections.abc import Iterable
from statistics import median

from msgspec import Struct, field

from sessions.model.session import Tokens


class Trace(Struct):
    """A step that a figure counts against the session."""

    session: str
    step: int
    text: str


class Share(Struct):
    count: int = 0
    of: int = 0
    unknown: int = 0  # Cases that the log cannot decide. They are in neither number.
    steps: list[Trace] = []

    def add(self, other: "Share") -> None:
        self.count = self.count + other.count
        self.of = self.of + other.of
        self.unknown = self.unknown + other.unknown
        self.steps += other.steps


class Recovery(Struct):
    session: str
    step: int
    after: str  # "compaction", "resume" or "handoff"
    productive_at: int | None = None  # None if no edit or check followed before the next boundary.
    calls: int = 0
    seconds: float = 0


class Latency(Struct):
    median_calls: float | None = None
    median_seconds: float | None = None
    boundaries: list[Recovery] = []

    @classmethod
    def of(cls, boundaries: list[Recovery]) -> "Latency":
        ended = [each for each in boundaries if each.productive_at]
        if not ended:
            return cls(boundaries=boundaries)
        return cls(
            median(each.calls for each in ended), median(each.seconds for each in ended), boundaries
        )


class Figures(Struct, kw_only=True):
    name: str  # A session's id, a project's folder or an agent.
    title: str = ""
    sessions: int = 0
    compactions: int = 0
    constraints_retained: Share = field(default_factory=Share)
    open_items_lost: Share = field(default_factory=Share)
    work_repeated: Share = field(default_factory=Share)
    false_green: Share = field(default_factory=Share)
    recovery_latency: Latency = field(default_factory=Latency)
    summary_conflicts: Share = field(default_factory=Share)
    tokens: Tokens = field(default_factory=Tokens)
    active_seconds: float = 0
    elapsed_seconds: float = 0


SHARES = (
    "constraints_retained",
    "open_items_lost",
    "work_repeated",
    "false_green",
    "summary_conflicts",
)


def total(name: str, parts: Iterable[Figures]) -> Figures:
    """Counts are pooled, so a long session weighs more than a short one."""
    whole = Figures(name=name)
    boundaries = []
    for part in parts:
        whole.sessions += part.sessions
        whole.compactions += part.compactions
        for share in SHARES:
            getattr(whole, share).add(getattr(part, share))
        boundaries += part.recovery_latency.boundaries
        whole.tokens = added_tokens([whole.tokens, part.tokens])
        whole.active_seconds += part.active_seconds
        whole.elapsed_seconds += part.elapsed_seconds
    whole.recovery_latency = Latency.of(boundaries)
    return whole


def added_tokens(parts: list[Tokens]) -> Tokens:
    return Tokens(
        sum(p.input for p in parts), sum(p.cached for p in parts), sum(p.output for p in parts)
    )
