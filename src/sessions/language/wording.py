"""A pattern with its examples. One test finds every `Wording` in the package and runs them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Literal

Anchor = Literal["anywhere", "start", "whole"]


class Wording:
    """A pattern with examples that it must and must not match.

    It is named by the constant, field or key that holds it, and compiled on first use.
    """

    flags = re.NOFLAG

    def __init__(
        self,
        pattern: str,
        *,
        at: Anchor = "anywhere",
        matches: Sequence[str],
        misses: Sequence[str],
    ) -> None:
        self.pattern = pattern
        self.at = at
        self.matches = matches
        self.misses = misses

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self.flags)

    @cached_property
    def find(self) -> Callable[..., re.Match[str] | None]:
        """Takes a text, and optionally the positions to look between."""
        if self.at == "start":
            return self.compiled.match
        return self.compiled.fullmatch if self.at == "whole" else self.compiled.search


class Joined(Wording):
    """Matches what any of its parts does. They share an anchor, and keep their own examples."""

    def __init__(self, wordings: Iterable[Wording]) -> None:
        self.parts = list(wordings)
        pattern = "|".join(f"(?:{part.pattern})" for part in self.parts)
        super().__init__(pattern, at=self.parts[0].at, matches=[], misses=[])


def any_of(words: str) -> str:
    """A pattern for any of these. Each is a pattern itself, with "_" for a space."""
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


def any_word(words: str) -> str:
    """The same, as whole words."""
    return rf"\b{any_of(words)}\b"
