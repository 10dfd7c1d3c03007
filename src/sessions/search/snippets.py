"""Finds the passage of a text in which the query's words lie closest together."""

from typing import NamedTuple

from sessions.model.text import printable
from sessions.search.matching import Match

WIDTH = 160
_LEAD = 30
_MAX_PLACES = 40
_SOUGHT_PLACES = 20
_MAX_GAP = 4

Span = tuple[int, int]


class Passage(NamedTuple):
    score: float  # The share of the query that it holds, less a little for being spread out.
    start: int


class Finder:
    def __init__(self, matches: list[Match], shares: list[float]) -> None:
        self._terms = len(matches)
        self._forms = [
            (term, form.words, share * form.weight)
            for term, (match, share) in enumerate(zip(matches, shares, strict=True))
            for form in match.forms
        ]

    def best(self, text: str) -> Passage:
        places = self._places(text, _SOUGHT_PLACES if self._terms > 1 else 1)
        best = Passage(0, 0)
        for first, (start, *_) in enumerate(places):
            gains: dict[int, float] = {}
            last = start
            for at, _, term, gain in places[first:]:
                if at - start > WIDTH - _LEAD:
                    break
                if gain > gains.get(term, 0):
                    gains[term] = gain
                    last = at
            score = sum(gains.values()) * (1 - 0.15 * (last - start) / WIDTH)
            if score > best.score:
                best = Passage(score, start)
        return best

    def cut(self, text: str, at: int) -> tuple[str, list[Span]]:
        """One line around `at`, and where the words are in it."""
        start = 0 if at <= _LEAD else text.find(" ", at - _LEAD, at) + 1 or at
        line = " ".join(printable(text[start : start + 2 * WIDTH]).split())
        more = len(line) > WIDTH or start + 2 * WIDTH < len(text)
        line = f"{'…' * (start > 0)}{line[:WIDTH]}{'…' * more}"
        return line, self.spans(line)

    def spans(self, text: str) -> list[Span]:
        merged: list[Span] = []
        for start, end, *_ in self._places(text):
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def _places(self, text: str, limit: int = _MAX_PLACES) -> list[tuple[int, int, int, float]]:
        folded = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
        places = []
        for term, words, gain in self._forms:
            if words[0] not in folded:
                continue
            at = -1
            found = 0
            while found < limit and (at := folded.find(words[0], at + 1)) >= 0:
                if _starts_word(text, at) and (end := _phrase_end(folded, at, words)):
                    whole = not (text[end - 1].isascii() and text[end : end + 1].islower())
                    places.append((at, end, term, gain if whole else gain * 0.75))
                    found += 1
        return sorted(places)


def _starts_word(text: str, at: int) -> bool:
    before = text[at - 1] if at else " "
    return (
        not (before.isascii() and before.isalnum()) or text[at].isupper() or not text[at].isascii()
    )


def _phrase_end(folded: str, at: int, words: list[str]) -> int:
    end = at + len(words[0])
    for word in words[1:]:
        following = folded.find(word, end, end + _MAX_GAP + len(word))
        if following < 0 or any(sign.isalnum() for sign in folded[end:following]):
            return 0
        end = following + len(word)
    return end
