"""A line of output that says how a check went."""

from collections.abc import Sequence
from typing import Literal

from sessions.language.wording import Wording
from sessions.model.ledger import CheckKind

Meaning = Literal[
    "tally",  # A summary line, whose counts (such as "3 passed, 1 failed") tell the outcome.
    "passed",
    "failed",
    "empty",  # Nothing was checked, or not yet.
    "blocked",  # The check never got to judge the code.
    "named",  # A failing test and its error. Other signs tell the outcome.
]


class OutputSign(Wording):
    """`hint` is plain text that every match holds. Only lines that hold it meet the pattern.

    The pattern is for the start of the line, without its indent. With none, the hint is enough.
    `about` is None if any kind of check may print the line.
    """

    def __init__(
        self,
        meaning: Meaning,
        about: CheckKind | None,
        hint: str,
        pattern: str = "",
        *,
        matches: Sequence[str],
        misses: Sequence[str],
    ) -> None:
        super().__init__(pattern, at="start", matches=matches, misses=misses)
        self.meaning = meaning
        self.about = about
        self.hint = hint
