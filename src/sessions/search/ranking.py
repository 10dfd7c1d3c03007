"""Scores sessions from the ids of their matching documents alone."""

import math
import time
from typing import NamedTuple

from sessions.search import layout
from sessions.search.layout import SESSION_SHIFT
from sessions.search.matching import Match

_ROLE_WEIGHTS = {
    layout.TITLE: 1.05,
    layout.PROMPT: 1.0,
    layout.REPLY: 0.8,
    layout.COMMAND: 0.65,
    layout.EDIT: 0.65,
    layout.OTHER: 0.55,
    layout.OUTPUT: 0.3,
}
_LENGTH_PENALTY = 0.05  # Per doubling: a long paste holds any few words by chance.
_REPLAY, _SUBAGENT, _HEADLESS = 0.6, 0.7, 0.9
_RECENCY, _HALF_LIFE_SECONDS = 0.05, 30 * 86_400
_COMMON = 3000
_KEPT_DOCUMENTS = 3
# By the low byte of a document's id.
WEIGHTS = [
    _ROLE_WEIGHTS.get(layout.role_of(low), 0) * (1 - _LENGTH_PENALTY * (low & 7)) * (_REPLAY if low > 127 else 1)
    for low in range(256)
]


class Standing(NamedTuple):
    """What a session is worth before any word is matched."""

    relation: str
    headless: bool
    updated: float

    def weight(self) -> float:
        recent = 0.5 ** (max(time.time() - self.updated, 0) / _HALF_LIFE_SECONDS)
        origin = _SUBAGENT if self.relation == "subagent" else _HEADLESS if self.headless else 1
        return float(origin * (1 + _RECENCY * recent))


class Candidate(NamedTuple):
    score: float
    session: int
    documents: list[int]  # Its best few.
    standing: float


def importance(matches: list[Match]) -> list[float]:
    """Each term's share of the query: the rarer, the larger."""
    rarities = [1 / math.log2(4 + match.frequency) if match.forms else 0 for match in matches]
    return [rarity / (sum(rarities) or 1) for rarity in rarities]


def sessions_matching(matches: list[Match], allowed: set[int] | None) -> set[int]:
    """The sessions with every term. Memory is imperfect, so if there are none, those that miss the fewest."""
    sets = [match.sessions if allowed is None else match.sessions & allowed for match in matches]
    if every := set.intersection(*sets):
        return every
    counts: dict[int, int] = {}
    for sessions in sets:
        for session in sessions:
            counts[session] = counts.get(session, 0) + 1
    needed = max(max(counts.values(), default=0), len(sets) - len(sets) // 3)
    return {session for session, count in counts.items() if count >= needed}


def rank(matches: list[Match], standings: dict[int, Standing]) -> list[Candidate]:
    """Best first. A session is as good as its best document, and a little better for having more."""
    by_session: dict[int, list[tuple[float, int]]] = {}
    for document, score in _score_documents(matches, standings).items():
        by_session.setdefault(document >> SESSION_SHIFT, []).append((score * WEIGHTS[document & 255], -document))
    candidates = []
    for session, scored in by_session.items():
        best = sorted(scored, reverse=True)[:_KEPT_DOCUMENTS]
        standing = standings[session].weight() * (1 + 0.1 * (1 - 1 / math.log2(1 + len(scored))))
        candidates.append(Candidate(best[0][0] * standing, session, [-document for _, document in best], standing))
    return sorted(candidates, reverse=True)


def _score_documents(matches: list[Match], sessions: dict[int, Standing]) -> dict[int, float]:
    scores: dict[int, float] = {}
    for share, match in sorted(zip(importance(matches), matches, strict=True), key=lambda each: -each[0]):
        # A common word only adds to documents that a rarer one found.
        only_adds = bool(scores) and match.frequency > _COMMON
        for form in match.forms:
            gain = share * form.weight
            for document in scores.keys() & form.documents if only_adds else form.documents:
                if document >> SESSION_SHIFT in sessions:
                    scores[document] = scores.get(document, 0) + gain
    return scores
