"""A sum of tokens, with its price."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Grouping = Literal["day", "project", "model", "agent", "session"]
GROUPINGS: tuple[Grouping, ...] = ("day", "project", "model", "agent", "session")


class Cost(Struct, kw_only=True):
    """These fields are the JSON of `sessions usage`. The four counts are disjoint."""

    key: str = ""
    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    dollars: float | None = None  # At list prices. None if none of its models has a price.
    unpriced: list[str] = []  # The models whose tokens `dollars` leaves out.
    calls: int = 0  # Not counting those of which a log gives only the sum.
    title: str = ""  # For a session.

    @property
    def tokens(self) -> int:
        return self.input + self.cache_read + self.cache_write + self.output


def summed(key: str, parts: Iterable[Cost]) -> Cost:
    whole = Cost(key=key)
    for part in parts:
        whole.input += part.input
        whole.cache_read += part.cache_read
        whole.cache_write += part.cache_write
        whole.output += part.output
        whole.calls += part.calls
        if part.dollars is not None:
            whole.dollars = (whole.dollars or 0) + part.dollars
        whole.unpriced += [model for model in part.unpriced if model not in whole.unpriced]
    if whole.dollars is not None:
        whole.dollars = round(whole.dollars, 8)
    return whole
