"""Reads the best candidates' text, to put them in their final order and to quote them."""

from typing import NamedTuple

from sessions.search import layout
from sessions.search.ranking import WEIGHTS, Candidate
from sessions.search.snippets import Finder, Span
from sessions.store.database import Database
from sessions.store.revisions import block_at

RESCORED = 12  # How many of the best sessions are judged again by their text.
_CLOSENESS = 1.5


class Hit(NamedTuple):
    session: int
    step: int
    snippet: str
    spans: list[Span]  # The matched words in the snippet.


class _Quote(NamedTuple):
    """A document's best passage."""

    score: float
    step: int
    text: str  # All of that step's.
    start: int


class PassageReader:
    def __init__(self, history: Database, index: Database, finder: Finder) -> None:
        self._history = history
        self._index = index
        self._finder = finder

    def hits(self, candidates: list[Candidate], limit: int, rescore: bool) -> list[Hit]:
        """The best candidates, each with a snippet.

        With `rescore`, a session gains for having the words close together.
        """
        rescored = RESCORED if rescore else 0
        scored = []
        for place, candidate in enumerate(candidates[: max(limit, rescored)]):
            score = candidate.score
            if place < rescored:
                quote = self._best_quote(candidate)
                score += _CLOSENESS * quote.score * candidate.weight
            else:
                quote = self._quote(next(iter(candidate.documents)))
            scored.append((score, candidate.session, quote))
        scored.sort(key=lambda entry: -entry[0])
        return [
            Hit(session, max(quote.step, 1), *self._finder.cut(quote.text, quote.start))
            for _, session, quote in scored[:limit]
        ]

    def _best_quote(self, candidate: Candidate) -> _Quote:
        first, *others = candidate.documents
        best = self._quote(first)
        for document in others:
            # A passage holds no more of the words than its document does.
            if candidate.documents[document] > best.score:
                best = max(best, self._quote(document), key=lambda quote: quote.score)
        return best

    def _quote(self, document: int) -> _Quote:
        texts = self._texts(document)
        passages = {step: self._finder.best(text) for step, text in texts.items()}
        step = max(passages, key=lambda number: passages[number].score)
        score, start = passages[step]
        return _Quote(score * WEIGHTS[document & 255], step, texts[step], start)

    def _texts(self, document: int) -> dict[int, str]:
        """What the document holds, by step."""
        first = layout.step_of(document)
        role = layout.role_of(document)
        if role not in layout.NOISE_ROLES:
            return {first: self._index.value("SELECT text FROM texts WHERE id = ?", document) or ""}

        from sessions.search.block_text import glance
        from sessions.search.documents import NOISE_TEXTS

        packed = block_at(self._history, document >> layout.SESSION_SHIFT, first)
        texts = map(NOISE_TEXTS[role], glance(packed) if packed else [])
        return {step: text for step, text in enumerate(texts, first) if text} or {first: ""}
