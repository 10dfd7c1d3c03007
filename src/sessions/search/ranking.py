"""Scores sessions from the ids of their matching documents alone."""

import math
import time
from collections import Counter
from collections.abc import Collection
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
_REPLAY = 0.6
_SUBAGENT = 0.7
_HEADLESS = 0.9
_RECENCY = 0.05
_HALF_LIFE_SECONDS = 30 * 86_400
_COMMON = 3000
_KEPT_DOCUMENTS = 3
_NOT_THE_PERSONS = layout.REPLY << layout.ROLE_SHIFT
_SHORTLIST, _WORTH_RESCORING = (
    8,
    0.8,
)  # How far past the last wanted session to look: in sessions, and in score.
# By the low byte of a document's id.
WEIGHTS = [
    _ROLE_WEIGHTS.get(layout.role_of(low), 0)
    * (1 - _LENGTH_PENALTY * (low & 7))
    * (_REPLAY if low > 127 else 1)
    for low in range(256)
]


class Standing(NamedTuple):
    """What is known of a session before any word is matched."""

    agent: str
    project: str
    weight: float


def standing(agent: str, project: str, relation: str, headless: bool, updated: float) -> Standing:
    recent = 0.5 ** (max(time.time() - updated, 0) / _HALF_LIFE_SECONDS)
    origin = _SUBAGENT if relation == "subagent" else _HEADLESS if headless else 1
    return Standing(agent, project, origin * (1 + _RECENCY * recent))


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


def rank(matches: list[Match], weights: dict[int, float], limit: int) -> list[Candidate]:
    """The best of the sessions in `weights`. One is as good as its best document, and a little better for more."""
    scores = _score_documents(matches, weights, limit)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best: dict[int, list[int]] = {}
    floor = 0.0
    for document in ranked:
        if scores[document] < floor or len(best) >= _SHORTLIST * limit:
            break
        best.setdefault(document >> SESSION_SHIFT, []).append(document)
        if not floor and len(best) >= limit:
            floor = scores[document] * _WORTH_RESCORING
    sizes = Counter([document >> SESSION_SHIFT for document in ranked])
    candidates = []
    for session, documents in best.items():
        volume = 1 + 0.1 * (1 - 1 / math.log2(1 + sizes[session]))
        candidates.append(
            Candidate(
                scores[documents[0]] * volume,
                session,
                documents[:_KEPT_DOCUMENTS],
                weights[session] * volume,
            )
        )
    return sorted(candidates, reverse=True)


def _score_documents(
    matches: list[Match], weights: dict[int, float], limit: int
) -> dict[int, float]:
    shares: dict[int, float] = {}
    for share, match in sorted(
        zip(importance(matches), matches, strict=True), key=lambda each: -each[0]
    ):
        # A common word only adds to documents that a rarer one found.
        only_adds = bool(shares) and match.frequency > _COMMON
        for form in match.forms:
            gain = share * form.weight
            known = (
                form.documents.intersection(shares)
                if len(shares) < len(form.documents)
                else shares.keys() & form.documents
            )
            raised = {document: shares[document] + gain for document in known}
            shares |= raised if only_adds else dict.fromkeys(form.documents, gain) | raised
    documents: Collection[int] = shares
    if (
        len(shares) > _COMMON
    ):  # With so many to choose from, a word that only the agent used cannot reach the top.
        lone = max(importance(matches))
        likely = [
            each for each, share in shares.items() if each & 255 < _NOT_THE_PERSONS or share > lone
        ]
        if len(weights.keys() & {each >> SESSION_SHIFT for each in likely}) >= _SHORTLIST * limit:
            documents = likely
    # Of equals, the earliest step comes first.
    return {
        document: shares[document] * WEIGHTS[document & 255] * weight
        for document in sorted(documents)
        if (weight := weights.get(document >> SESSION_SHIFT))
    }
