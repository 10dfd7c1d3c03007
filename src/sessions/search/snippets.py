"""Finds the passage of a text in which the query's words lie closest together."""

from typing import NamedTuple

from sessions.model.text import printable
from sessions.search.folding import Folded, fold
from sessions.search.matching import Match
from sessions.search.words import is_unspaced

WIDTH = 160
_LEAD = 30
_MAX_PLACES = 40
_SOUGHT_PLACES = 20
_MAX_GAP = 4
_SPREAD_PENALTY = 0.15

Span = tuple[int, int]


class ScoredWindow(NamedTuple):
    score: float  # The share of the query that it holds, less a little for being spread out.
    start: int


class _Sought(NamedTuple):
    term: int
    words: tuple[str, ...]
    gain: float
    prefix: bool


class _Occurrence(NamedTuple):
    start: int
    end: int
    term: int
    gain: float


class Finder:
    def __init__(self, matches: list[Match], gains: list[list[float]]) -> None:
        self._terms = len(matches)
        sought = [
            _Sought(term, tuple(fold(word).text for word in form.words), gain, form.prefix)
            for term, match in enumerate(matches)
            for form, gain in zip(match.forms, gains[term], strict=True)
        ]
        self._sought = list(dict.fromkeys(sought))
        self._telling = [form for form in self._sought if not matches[form.term].term.minor]

    def best(self, text: str) -> ScoredWindow:
        places = _places(text, self._sought, _SOUGHT_PLACES if self._terms > 1 else 1)
        best = ScoredWindow(0, 0)
        for first, opening in enumerate(places):
            gains: dict[int, float] = {}
            last = opening.start
            for start, _, term, gain in places[first:]:
                if start - opening.start > WIDTH - _LEAD:
                    break
                if gain > gains.get(term, 0):
                    gains[term] = gain
                    last = start
            score = sum(gains.values()) * (1 - _SPREAD_PENALTY * (last - opening.start) / WIDTH)
            if score > best.score:
                best = ScoredWindow(score, opening.start)
        return best

    def cut(self, text: str, at: int) -> tuple[str, list[Span]]:
        """One line around `at`, and where the words are in it."""
        start = 0 if at <= _LEAD else text.find(" ", at - _LEAD, at) + 1 or at
        line = " ".join(printable(text[start : start + 2 * WIDTH]).split())
        if len(line) > WIDTH or start + 2 * WIDTH < len(text):
            line = line[:WIDTH] + "…"
        if start > 0:
            line = "…" + line
        return line, self.spans(line)

    def spans(self, text: str) -> list[Span]:
        """The words to highlight, each one whole. Function words are left plain."""
        merged: list[Span] = []
        for start, end, _, _ in _places(text, self._telling, _MAX_PLACES):
            while _goes_on(text, end):
                end += 1
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged


def _places(text: str, wanted: list[_Sought], limit: int) -> list[_Occurrence]:
    """Up to `limit` places for each of the forms, in the text's order."""
    folded = fold(text)
    places = []
    for sought in wanted:
        if sought.words[0] in folded.text:
            places += _places_of(sought, text, folded, limit)
    return sorted(places)


def _places_of(sought: _Sought, text: str, folded: Folded, limit: int) -> list[_Occurrence]:
    places: list[_Occurrence] = []
    at = folded.text.find(sought.words[0])
    while at >= 0 and len(places) < limit:
        start = folded.offsets[at]
        if _starts_word(text, start):
            end = folded.offsets[_phrase_end(folded.text, at, sought.words)]
            if end > start and (sought.prefix or not _goes_on(text, end)):
                places.append(_Occurrence(start, end, sought.term, sought.gain))
        at = folded.text.find(sought.words[0], at + 1)
    return places


def _starts_word(text: str, at: int) -> bool:
    """Or a part of a camelCase name."""
    if at == 0 or not text[at - 1].isalnum():
        return True
    return text[at].isupper() or is_unspaced(text[at]) or is_unspaced(text[at - 1])


def _goes_on(text: str, at: int) -> bool:
    """Whether the character here belongs to the word before it. A new hump of a name does not."""
    if at >= len(text) or not text[at].isalnum():
        return False
    if is_unspaced(text[at]) or is_unspaced(text[at - 1]):
        return False
    return not (text[at].isupper() and text[at - 1].islower())


def _phrase_end(folded: str, at: int, words: tuple[str, ...]) -> int:
    """Where the words end, if they follow each other from `at`. Otherwise 0."""
    end = at + len(words[0])
    for word in words[1:]:
        following = folded.find(word, end, end + _MAX_GAP + len(word))
        if following < 0 or any(sign.isalnum() for sign in folded[end:following]):
            return 0
        end = following + len(word)
    return end
