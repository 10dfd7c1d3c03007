"""What a model was asked to read and write, and how much of an allowance is left."""

from msgspec import Struct

# The key of the entry that stands for all calls that a log gives only the sum of.
TOTAL = "total"


class ModelCall(Struct, gc=False, kw_only=True):
    """The tokens of one request to a model. The counts are disjoint."""

    key: str  # Unique in its session, and the same on every reading.
    time: float | None = None
    model: str = ""
    input: int = 0  # Neither read from the cache nor written to it.
    cache_read: int = 0
    cache_write: int = 0  # Kept for five minutes, or for a time that the log does not give.
    cache_write_1h: int = 0
    output: int = 0  # Reasoning included.
    unique: bool = False  # `key` is an id that a copy of this call in another session has too.
    inherited: bool = False  # A fork's copy of its parent's call.

    @property
    def context(self) -> int:
        """All that the model read."""
        return self.input + self.cache_read + self.cache_write + self.cache_write_1h


class Quota(Struct, gc=False):
    """How much of one of the account's allowances was used, as the agent logged it."""

    window_minutes: int
    used_percent: float
    resets: float | None  # Seconds since the epoch.
    time: float  # When it was logged.
