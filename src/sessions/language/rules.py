"""Finds the clauses of a message that lay down a rule or say when the work is done."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sessions.language import headings
from sessions.language import rule_score as weighing
from sessions.language.en.lexicon import VERB, any_of, bare, opens_with_verb
from sessions.language.en.rule_cues import CERTAIN, HINTED, LIKELY
from sessions.language.normalize import own_words
from sessions.language.sentences import Sentence, sentences, veiled
from sessions.language.similarity import terms

_LONG_MESSAGE_CHARS = 1500  # Of prose, without what was recognised as pasted.
_SHORT_MESSAGE_CHARS = 250
_WHOLE_CHARS = 600

_ASIDE = r"(?:but|just|let'?s|do not|don'?t|never|always|only|no|keep|make sure|ensure|please)\b|不要|别|別|必须|必須|只"
_PARENTHESIS = re.compile(rf"[(（](?!{_ASIDE})[^()（）]*[)）]", re.IGNORECASE)
_LINKS = "i we you to and but also always please just is there's can should lets let's"
_UNLINKED = "".join(rf"(?<!\b{word} )" for word in _LINKS.split())
_RULING = r"do not|don'?t|never|always|only|keep|avoid"
_JOINT = re.compile(
    r"(?=[,;:，；：—(（)）]|\s[-–—(（abcjmnps\u3400-\u9fff])(?:"  # Spares most characters the alternatives.
    rf"[,;:]\s+(?!not\b)|[，；：]|\s[-–—]+\s|—|\s?[(（](?={_ASIDE})|[)）]\s*"
    r"|(?<=[\u3400-\u9fff])(?:[,;]|\s(?=[\u3400-\u9fff]))"
    rf"|\s(?=(?:but|and|so|just)\s+(?:please\s+)?(?:{_RULING}|make sure|ensure|leave|no need)\b)"
    rf"|\s(?=(?:(?:please|pls|can you) (?:{_RULING})|make sure|no need)\b){_UNLINKED})",  # In a run-on sentence.
    re.IGNORECASE,
)
_MAY_JOIN = re.compile(
    r"[,;:()\x80-\uffff]| -|[ \n](?:but|and|so|just|please|pls|can|make|no)\s", re.IGNORECASE
)
_SETTING = re.compile(
    any_of(
        """if when whenever before after once until unless while for in on during under from_now next_time going_forward
        as_soon every each except outside inside within"""
    )
    + r"\b|如果|若|当|每|在|对于|除非|除了|以后|今后"
)
_SETTING_ENDS = ("的话", "时", "时候", "前", "后")
_NEW_ORDER = re.compile(
    rf"(?:{VERB}|i|we|it|this|that is|they|there|what|why|how|because|since)\b|因为|然后|接着|顺便|帮我|怎么|可以"
)
_ALTERNATIVE = re.compile(r"\b(?:instead|rather)\b|^(?:use|prefer)\b|^(?:改用|而是|用|使用)")
_WITHOUT_OBJECT = re.compile(
    r"\b(?:not|never) \w+(?:, \w+)*$"
)  # As in "do not move, rename or delete it".
_ASIDE_ORDER = re.compile(r"\b(?:do not|never|always|keep) |(?<![要需])不要|必须|保持不变")
_VERDICT = re.compile(
    r"(?:this|that) is \S+(?: \S+){0,3}$|这(?:个|点)?是.{2,8}$"
)  # On the sentence before it.
_TAG = re.compile(r"never \S+$")  # As in "use tabs, never spaces".
_PERSON = re.compile(
    r"(?i)\b(?:i|we|you|u|me|my|our|please|let'?s|ok|yes|don'?t)\b|[\u3400-\u9fff]"
)
# After these, "and keep it" or "but don't change it" goes on with the same subject, and is no order.
_OPEN_STATEMENT = re.compile(
    r"(?:\b(?:where|when|which) (?:i|we|they|it) |(?<!\bi )\bwould (?!you|we|like))[^,;:]*$"
)
# It lays down a rule only as part of an order.
_ADJUNCT = re.compile(r"(?:without|following|using|(?:ignor|leav|exclud)ing) ")
_REVIEW = re.compile(
    r"^[^\w\n]*+(?:(?:high|medium|low|critical) severity|severity\W+\w+|\[?p[0-3]\]|potential issue|nitpick|suggested fix)",
    re.IGNORECASE | re.MULTILINE,
)


class Rule(NamedTuple):
    text: str
    acceptance: bool


def rules_in(
    text: str, *, document: bool = False, parsed: list[Sentence] | None = None
) -> list[Rule]:
    """A document, a long message or a pasted review describes as well as orders, so only plain rules count there.

    A document's rules are quoted as whole sentences.
    """
    parsed = sentences(text) if parsed is None else parsed
    wary = document or _describes(text, parsed)
    found: dict[str, Rule] = {}
    previous = ""
    for sentence in parsed:
        if sentence.item not in ("heading", "ticked"):
            beside_rule = len(found) > 1 and next(reversed(found)) in previous
            for rule in _rules(sentence, CERTAIN if wary else LIKELY, document, beside_rule):
                if previous and _VERDICT.match(own_words(rule.text)):
                    rule = Rule(
                        "" if any(each in previous for each in found) else previous, rule.acceptance
                    )
                if terms(rule.text):
                    found[rule.text] = rule
        previous = sentence.text
    return list(found.values())


def rule_score(sentence: str) -> float:
    """From 0 to 1: how much one sentence reads like a rule. From LIKELY on, a short prompt's sentence counts as one."""
    return max(weighing.score(words) for _, _, words in _clauses(sentence))


def _describes(text: str, parsed: list[Sentence]) -> bool:
    """Whether a message is long, a review, or a paragraph in which nobody speaks or is spoken to."""
    size = sum(len(each.text) for each in parsed)
    if size > _LONG_MESSAGE_CHARS or _REVIEW.search(text):
        return True
    if size < _SHORT_MESSAGE_CHARS or _PERSON.search(text):
        return False
    return not any(each.listed or opens_with_verb(bare(own_words(each.text))) for each in parsed)


def _rules(sentence: Sentence, threshold: float, whole: bool, beside_rule: bool) -> Iterator[Rule]:
    text = sentence.text
    words = own_words(text)
    if sentence.pasted or headings.is_question(words):
        yield from () if whole else _asides(text)
        return
    section = headings.section(sentence.heading) if sentence.listed else ""
    if section == "description":
        threshold = max(threshold, CERTAIN)
    elif section and (sentence.item or weighing.score(words)) and not text.endswith((":", "：")):
        quote = (
            f"{sentence.heading} {text}"
            if section == "forbidden" and weighing.score(words) < CERTAIN
            else text
        )
        yield Rule(
            quote,
            section == "acceptance" or (section != "forbidden" and headings.is_acceptance(words)),
        )
        return
    if (
        (":" in words or "：" in words)
        and (label := headings.LABEL.match(words))
        and len(words) > label.end() + 3
    ):
        yield Rule(
            text, headings.section(label[0]) == "acceptance" or headings.is_acceptance(words)
        )
    elif text.rstrip("* ").endswith((":", "：")):
        yield from () if whole or headings.section(text) else _asides(text)
    else:
        quotes = list(_quotes(text, threshold, beside_rule))
        for quote in [text] if whole and quotes and len(text) <= _WHOLE_CHARS else quotes:
            yield Rule(quote, headings.is_acceptance(own_words(quote)))


def _asides(text: str) -> Iterator[Rule]:
    """Beside a question, a paste or a lead-in, only an outright order is a rule."""
    for quote in _quotes(text, CERTAIN) if _ASIDE_ORDER.search(own_words(text)) else ():
        order = bare(own_words(quote))
        if (_ASIDE_ORDER.match if order.isascii() else _ASIDE_ORDER.search)(
            order
        ) and "?" not in quote:
            yield Rule(quote, False)


def _quotes(text: str, threshold: float, beside_rule: bool = False) -> Iterator[str]:
    """Each ruling clause, with the conditions before it and the qualifications after it."""
    start: int | None = None  # Of the quote in hand.
    setting: int | None = None
    end = before = 0
    for first, last, words in _clauses(text):
        order = bare(words)
        scene = own_words(text[setting:first]) if setting is not None else ""
        weight = weighing.score(words, scene, only_certain=threshold == CERTAIN)
        if beside_rule and weight == HINTED and opens_with_verb(order):  # Rules come in runs.
            weight = LIKELY
        if weight >= threshold and not _is_disowned(text[:first], words):
            if start is not None and not _leans_back(order):
                yield _trimmed(text[start : end if setting is None else max(setting, start + 1)])
                start = None
            if start is None:
                start = setting if setting is not None else before if _leans_back(order) else first
            end = last
            setting = None
        elif _SETTING.match(order) or order.endswith(_SETTING_ENDS):
            setting = first if setting is None else setting
            end = last if start is not None else end
        elif start is not None and _goes_on(own_words(text[start:end]), order):
            end = last
            setting = None
        else:
            if start is not None:
                yield _trimmed(text[start : end if setting is None else setting])
            start = setting = None
        before = first
    if start is not None:
        yield _trimmed(text[start:end])


def _is_disowned(before: str, words: str) -> bool:
    """Whether a clause that reads like a rule is part of a question, or of the statement `before` it."""
    if headings.is_question(words.rstrip("?？")):
        return True
    if _ADJUNCT.match(words):
        stands_alone = not before and words.startswith("without") and words.count(" ") < 6
        return not (
            stands_alone or any(opens_with_verb(bare(clause)) for _, _, clause in _clauses(before))
        )
    return words.startswith(("and ", "but ")) and bool(_OPEN_STATEMENT.search(own_words(before)))


def _goes_on(quote: str, order: str) -> bool:
    """Whether a clause that is no rule by itself belongs to the rule before it."""
    return bool(
        not _NEW_ORDER.match(order) or _ALTERNATIVE.search(order) or _WITHOUT_OBJECT.search(quote)
    )


def _leans_back(order: str) -> bool:
    """A clause such as "so leave it alone" means nothing without the one before it."""
    return headings.points_back(order) or bool(_TAG.match(order))


def _clauses(text: str) -> list[tuple[int, int, str]]:
    if not _MAY_JOIN.search(text):
        return [(0, len(text), own_words(text))]
    outside = veiled(text)
    if "(" in outside or "（" in outside:
        outside = _PARENTHESIS.sub(lambda aside: "x" * len(aside[0]), outside)
    joints = [(0, 0), *(joint.span() for joint in _JOINT.finditer(outside)), (len(text), len(text))]
    return [
        (first, last, own_words(text[first:last])) for (_, first), (last, _) in pairwise(joints)
    ]


def _trimmed(quote: str) -> str:
    quote = re.sub(
        r"^(?:and|but|so|also|And|But|Also)\b,?\s+|^(?:但是|但|而且|并且|另外)[，,]?",
        "",
        quote.strip(" \n,;:，；：-–—(（"),
    )
    for opening, closing in ("()", "（）"):
        if quote.count(closing) > quote.count(opening):
            quote = quote[: quote.rindex(closing)].rstrip(" :;")
        elif quote.count(opening) > quote.count(closing):
            quote += closing
    return quote.strip("*") if quote.count("**") % 2 else quote
