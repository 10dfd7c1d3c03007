"""Quotes the person sentence by sentence, so that a tight budget keeps what resembles a rule."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sessions.handoff.content import Piece, Worth, recency
from sessions.handoff.passages import Passage, by_sentence
from sessions.language.headings import is_acceptance
from sessions.language.hints import Likeness, likeness_to_rule, points_back
from sessions.language.lifting import is_standing
from sessions.language.normalize import own_words
from sessions.language.prohibition import is_prohibition

LIFTED = "[no longer in force]"

_HEAD_CHARS = 24_000
_TAIL_CHARS = 8_000
_TYPED_CHARS = 600  # A longer prompt is more and more likely to be pasted.
_SHORT_CHARS = 40  # Saying such a prompt again costs less than pointing to it.
_DOCUMENT_CHARS = 1_500
_OPENING_CHARS = 240
_PASTED_IN_ORDER = 3_000  # The error that the person pasted may be the task itself.
_PASTED_IN_PASSING = 160  # An address or a path, rather than a log.
_RECENT_BYTES = 4_000
_DISTINCT_CHARS = 12
_WORTH_BY_LIKENESS: dict[Likeness, float] = {
    "close": Worth.LIKELY_RULE,
    "loose": Worth.USEFUL + 7,
    "none": Worth.USEFUL + 3,
}


class _Part(NamedTuple):
    text: str
    is_prose: bool
    is_given: bool  # The packet holds it elsewhere.
    offset: int  # How many bytes of its own sort, prose or pasted, come before it.
    follows_rule: bool


def gist(text: str) -> str:
    """`text` reduced to its letters and digits, for telling that two quotations are one."""
    return re.sub(r"[\W_]+", "", re.sub(r"^\s*\d+[.)、]\s", "", text)).casefold()


class Quoter:
    """Says nothing long twice: what one quotation gave is left out of the later ones."""

    def __init__(
        self, standing: Sequence[str], ended: Sequence[str], lifted: Sequence[str] = ()
    ) -> None:
        """`standing` rules have a section of their own. No `ended` one may pass for an order.

        Those that the person `lifted` are marked as such wherever they are quoted.
        """
        self._rules = {gist(rule) for rule in standing}
        self._rules |= {gist(part.text) for rule in standing for part in by_sentence(rule)}
        self._rules.discard("")
        self._ended = _any_of(ended)
        self._lifted = _any_of(lifted)
        self._said: set[str] = set()

    def order(self, text: str, with_pasted: bool = True, core: str = "") -> list[Piece]:
        """A task that is still owed. Its start is vital. Empty when all of it has been said.

        The sentences of `core` are the task itself, and stay even if they are rules too.
        """
        # In a plan or a specification, rules and blocks of code are part of the argument.
        prose = sum(len(passage.text) for passage in by_sentence(text) if passage.is_prose)
        is_document = prose > _DOCUMENT_CHARS
        needed = gist(text if is_document else core)
        pieces = []
        for place, stretch in enumerate(self._ended.split(text.strip())):
            if place % 2:
                pieces.append(Piece(stretch, 0))
                continue
            for part in self._parts(stretch, is_current=True):
                if gist(part.text) in needed:
                    part = part._replace(is_given=False)
                is_log = not part.is_prose and (part.offset or len(part.text) > _PASTED_IN_PASSING)
                worth = 0 if is_log and not with_pasted else _worth_in_order(part, is_document)
                pieces.append(Piece(part.text, worth))
        offered = [piece for piece in pieces if piece.worth]
        if not offered:
            return []
        offered[0].worth = Worth.VITAL
        self._note_as_said(offered)
        return pieces

    def prompt(self, text: str, distance: int, with_ended: bool = True) -> list[Piece]:
        """A prompt that lies `distance` bytes back. Empty when all of it has been said."""
        text = text.strip()
        parts = list(
            self._parts(text, is_current=distance < _RECENT_BYTES, repeat=len(text) <= _SHORT_CHARS)
        )
        prose = sum(len(part.text) for part in parts if part.is_prose)
        pasted = min(prose / _TYPED_CHARS, 12)
        pieces = []
        for part in parts:
            worth = _worth_in_passing(part, distance, pasted)
            if worth and self._ended.search(part.text):
                worth = max(worth, Worth.LIKELY_RULE) if with_ended else 0
            pieces.append(Piece(self._marked(part.text), worth))
        offered = [piece for piece in pieces if piece.worth]
        self._note_as_said(offered)
        return pieces if offered else []

    def _marked(self, sentence: str) -> str:
        if not self._lifted.search(sentence):
            return sentence
        words = sentence.rstrip()
        return f"{words} {LIFTED}{sentence[len(words) :]}"

    def _note_as_said(self, pieces: list[Piece]) -> None:
        self._said.update(gist(piece.text) for piece in pieces)

    def _parts(self, text: str, is_current: bool, repeat: bool = False) -> Iterator[_Part]:
        if len(text) > _HEAD_CHARS + _TAIL_CHARS:
            text = f"{text[:_HEAD_CHARS]}\n[…]\n{text[-_TAIL_CHARS:]}"
        offsets = {True: 0, False: 0}
        follows_rule = False
        passages = [*by_sentence(text), Passage("", False)]
        for passage, following in pairwise(passages):
            core = gist(passage.text)
            if core in self._rules:
                is_given = core in self._said or self._can_go(passage, following, is_current)
            else:
                is_given = not repeat and len(core) >= _DISTINCT_CHARS and core in self._said
            offset = offsets[passage.is_prose]
            yield _Part(
                passage.text,
                passage.is_prose,
                is_given=is_given,
                offset=offset,
                follows_rule=follows_rule,
            )
            follows_rule = core in self._rules
            if not is_given:
                offsets[passage.is_prose] += len(passage.text.encode())

    def _can_go(self, rule: Passage, following: Passage, is_current: bool) -> bool:
        """Whether a prompt still makes sense without a rule, which has a section of its own."""
        if points_back(following.text) and gist(following.text) not in self._rules:
            return False
        # What only describes the work may be the very task, so a current prompt keeps it.
        if not is_current or is_prohibition(rule.text) or is_standing(rule.text):
            return True
        return is_acceptance(own_words(rule.text))


def _any_of(texts: Sequence[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    choices = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(rf"({choices})\s*")


def _worth_in_order(part: _Part, is_document: bool) -> float:
    if part.is_given or not gist(part.text):
        return 0
    if not part.is_prose:
        is_wanted = is_document or part.offset < _PASTED_IN_ORDER
        return recency(1_000 + 3 * part.offset) if is_wanted else 0
    if part.offset < _OPENING_CHARS:
        return Worth.LATEST
    return max(recency(part.offset), _worth_as_rule(part.text, part.follows_rule))


def _worth_in_passing(part: _Part, distance: int, pasted: float) -> float:
    if part.is_given:
        return 0
    if part.is_prose:
        # What the person typed counts for more than the agent's words of the same age.
        return max(
            recency(distance / 2 + 2 * part.offset),
            _worth_as_rule(part.text, part.follows_rule) - pasted,
        )
    if part.offset:
        return 0
    if len(part.text) <= _PASTED_IN_PASSING:
        return recency(distance / 2)
    return recency(2 * distance + 2_000) if distance < _RECENT_BYTES else 0


def _worth_as_rule(sentence: str, is_beside_rule: bool) -> float:
    """Score a sentence by the chance that it holds a rule. Of two alike, the shorter wins."""
    words = sentence.strip()
    worth = _WORTH_BY_LIKENESS[likeness_to_rule(words)]
    if is_beside_rule:  # Rules come in groups, and a detector misses some of them.
        worth = max(worth, Worth.LIKELY_RULE - 2)
    if words.endswith(("?", "？")):
        worth -= 10
    return worth - len(words.encode()) / 50
