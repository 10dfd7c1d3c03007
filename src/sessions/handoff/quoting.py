"""Quotes the person sentence by sentence, so that a tight budget keeps what most resembles a rule."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sessions.handoff.content import Piece, Worth
from sessions.language.rules import rule_score

_HEAD_CHARS = 24_000
_TAIL_CHARS = 8_000
_LONGEST_PIECE = 400
_TYPED_CHARS = 600  # A longer prompt is more and more likely to be pasted.
_DISTINCT_CHARS = 12
_NEARLY_A_RULE = 0.3

_SENTENCE = re.compile(
    rf"\s*.{{1,{_LONGEST_PIECE}}}?(?:[.!?](?=\s)(?<!\d\.)(?<!e\.g\.)(?<!i\.e\.)|[。！？；]|$)\s*",
    re.M,
)
_STRETCH = re.compile(rf"\s*(?:.{{1,{_LONGEST_PIECE}}}(?:\s+|$)|.{{1,{_LONGEST_PIECE}}})")
# A wider net than the ledger casts: here a false alarm costs only a few bytes.
_BINDING = re.compile(
    r"\b(?:never|always|must|mustn.?t|do not|don.?t|dont|should not|shouldn.?t|avoid|only|make sure|ensure|be sure"
    r"|without|no need|from now|remember|forbidden|not allowed|unless|at (?:most|least)|stick to|refrain|prefer"
    r"|nunca|siempre|sempre|jamais|toujours|niemals|immer|никогда|всегда|нельзя|только)\b"
    r"|不要|不能|不得|不准|不许|不用|不需要|不可|无需|别|勿|禁止|必须|务必|一定|只|仅|始终|确保|保证|避免|记得|以后|优先"
    r"|ないで|必ず|하지 ?마|반드시",
    re.I,
)
_GUIDING = re.compile(
    r"\b(?:should|shall|needs? to|ha(?:ve|s) to|keep|leave|stop|skip|ignore|instead|rather|until|before|after"
    r"|when(?:ever)?|every|each|all|any|no|not|use|follow|want|require[ds]?|please|let.?s|just|same|can.?t|cannot|won.?t|wait|ask)\b"
    r"|不|要|应|需|请|用|保持|保留|每|都|先|注意|尽量|按|遵",
    re.I,
)
_MACHINE = re.compile(
    r"^\s*(?:[{}\[\]<$|+@/\"]|at \S+[.(]|File \"|\d{2,4}[-:/]\d\d)|[{};(,]\s*$| {3,}\S.* {3,}|\t\S.*\t"
)
_POINTS_BACK = re.compile(r"\s*(?:(?:this|that|it) (?:is|was|applies|means)\b|[这這那]是)", re.I)
_PROSE = re.compile(r"[^\W\d_]|[ ,.'，。、]")


def gist(text: str) -> str:
    """`text` reduced to its letters and digits, for telling that two quotations are one."""
    return re.sub(r"[\W_]+", "", re.sub(r"^\s*\d+[.)、]\s", "", text)).casefold()


class Quoter:
    """Says nothing twice: what one quotation gave is left out of the later ones."""

    def __init__(self, standing: Sequence[str], ended: Sequence[str]) -> None:
        """`standing` rules have a section of their own. No part of an `ended` one may pass for an order."""
        self._rules = {gist(part) for rule in standing for part in (rule, *_sentences(rule))} - {""}
        self._ended = _any_of(ended)
        self._said: set[str] = set()

    def pieces(self, text: str, bonus: float = 0) -> list[Piece]:
        """Empty when all of `text` has been said."""
        text = text.strip()
        if gist(text) in self._said:
            return []
        pasted = min(len(text) / _TYPED_CHARS, 12)
        pieces = []
        fenced = False
        parts = [*self._parts(text), ("", True)]
        for (sentence, ended), (following, _) in pairwise(parts):
            fenced ^= sentence.count("```") % 2 == 1
            if ended or self._is_given(sentence, following):
                pieces.append(Piece(sentence, 0))
                continue
            worth = Worth.SPARE if fenced else max(_likelihood(sentence) - pasted, Worth.SPARE)
            pieces.append(Piece(sentence, min(worth + bonus, Worth.BEARINGS)))
        self._said.update(gist(part) for part in (text, *(piece.text for piece in pieces)))
        return pieces if any(piece.worth for piece in pieces) else []

    def _is_given(self, sentence: str, following: str) -> bool:
        """A rule is repeated only where the next sentence would make no sense without it."""
        core = gist(sentence)
        if core in self._rules:
            return not _POINTS_BACK.match(following) or gist(following) in self._rules
        return len(core) >= _DISTINCT_CHARS and core in self._said

    def _parts(self, text: str) -> Iterator[tuple[str, bool]]:
        if len(text) > _HEAD_CHARS + _TAIL_CHARS:
            yield from self._parts(text[:_HEAD_CHARS])
            yield "", True
            text = text[-_TAIL_CHARS:]
        for place, part in enumerate(self._ended.split(text)):
            yield from (
                [(part, True)]
                if place % 2
                else ((sentence, False) for sentence in _sentences(part))
            )


def _any_of(texts: Sequence[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})\\s*")


def _sentences(text: str) -> Iterator[str]:
    """Parts that add up to `text`, none of them long."""
    at = 0
    while match := _SENTENCE.match(text, at) or _STRETCH.match(text, at):
        yield match[0]
        at = match.end()


def _likelihood(sentence: str) -> float:
    """How much a sentence is worth for the chance that it holds a rule. Of two alike, the shorter wins."""
    words = sentence.strip()
    if _MACHINE.search(sentence) or len(_PROSE.findall(words)) < 0.6 * len(words):
        return Worth.DETAIL if _BINDING.search(words) else Worth.SPARE
    binding = _BINDING.search(words) or rule_score(words) >= _NEARLY_A_RULE
    worth = Worth.LIKELY_RULE - (0 if binding else 8 if _GUIDING.search(words) else 13)
    return worth - 10 * words.endswith(("?", "？")) - len(words.encode()) / 50
