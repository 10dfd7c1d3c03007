"""Whether two rules say the same, in whatever words."""

import re
from typing import NamedTuple

from sessions.effects.bans import ANYWHERE
from sessions.language.bans import bans_in
from sessions.language.normalize import plain
from sessions.language.prohibition import is_prohibition
from sessions.language.similarity import share, terms
from sessions.ledger.corrections import make_id

_ALIKE = 0.8
_CONTRAST = re.compile(
    r"(?:\w,? (?:not|never|instead of|rather than)|而不是|[，,] ?(?:不要|别)) ?(.+)"
)
_SAME_DEED = {"edit": "change"}


class Meaning(NamedTuple):
    forbidden: frozenset[tuple[str, str, bool]]  # Each deed and target, and whether it is sure.
    terms: frozenset[str]
    prohibits: bool
    rejected: frozenset[str]  # The Y of "X, not Y".

    @property
    def key(self) -> str:
        """The same for rules that forbid the same deeds, or else that have the same terms."""
        if self.forbidden:
            return make_id(sorted(self.forbidden))
        return make_id(sorted(self.terms), self.prohibits, sorted(self.rejected))

    def is_like(self, other: "Meaning") -> bool:
        if self.forbidden or other.forbidden:
            return self.forbidden == other.forbidden
        if (self.prohibits, self.rejected) != (other.prohibits, other.rejected):
            return False
        if any(term.isdigit() for term in self.terms ^ other.terms):
            return False
        return min(share(self.terms, other.terms), share(other.terms, self.terms)) >= _ALIKE


def meaning_of(rule: str) -> Meaning:
    forbidden = frozenset(
        (_SAME_DEED.get(ban.deed, ban.deed), target.removeprefix(ANYWHERE), ban.sure)
        for ban in bans_in(rule)
        for target in ban.targets
        if not ban.fleeting
    )
    contrast = _CONTRAST.search(re.sub(r"\b(?:do|must|should) not\b", "", plain(rule)))
    rejected = terms(contrast[1]) if contrast else frozenset()
    return Meaning(forbidden, terms(rule), is_prohibition(rule), rejected)
