"""How words are meant, judged by what surrounds them: as a question, a criterion, or an item under a heading."""

import re
from functools import lru_cache
from typing import Literal

from sessions.language.en.lexicon import CHECK, FINISHING, PASSING, VERB, bare
from sessions.language.normalize import own_words

Section = Literal["", "acceptance", "forbidden", "rules", "description"]

LABEL = re.compile(
    r"\W*(?:(?:\w+ ){0,2}(?:constraints?|rules?|requirements?|standard|policy|convention|standing \w+)|acceptance"
    r"(?: criteri\w+)?"
    r"|definition of done|done when|success criteria|约束|要求|规则|限制|注意|验收标准|完成标准)\s*[:：]"
)
_SECTIONS: dict[Section, re.Pattern[str]] = {
    "acceptance": re.compile(
        r"acceptance|definition of done|done (?:when|means|criteria)|(?:success|exit|completion) criteria"
        r"|^\W*(?:\d\W+)?(?:verification|验证)\W*$|验收|完成标准"
    ),
    "forbidden": re.compile(
        r"(?:^|\byou (?:\w+ )?)\W*(?:do not|never|must not|avoid|don'ts|forbidden|prohibited|out of scope)\W*$"
        r"|^\W*non.?goals?\W*$|^(?:禁止|不要|严禁)\S{0,4}$"
    ),
    "rules": re.compile(
        r"^\W*(?:\S+ ){0,3}(?:constraints?|rules|requirements|restrictions|guardrails|invariants|conventions|must"
        r"|always|remember|keep in mind)\W*$|(?:约束|要求|规则|限制|规范|记住|记忆|原则)(?:如下)?\W*$"
    ),
    "description": re.compile(
        r"\b(?:context|background|problem|summary|findings?|cause|current|already|why|examples?|output|errors?)\b"
        r"|背景|现状"
    ),
}
_RULES_AND_CRITERIA = re.compile(
    r"\b(?:constraints?|rules) (?:and|&) acceptance|(?:约束|规则)[与和及]验收"
)
_QUESTION = re.compile(
    r"(?:why|what|how|where|which|who)\b|(?:is|are|does|did|was|were|would|am)\b(?! not \w+ing)"
    r"|(?:do|shall|should)(?: not)? (?:we|i|they)\b|can i\b|do you\b"
    rf"|should(?: not)? (?!be\b|not\b|only\b|always\b|never\b|{VERB}\b)\S+ .*\bbe\b"
)
_QUESTION_ZH = re.compile(
    r"[吗呢]\W*$|是不是|要不要|能不能|可不可以|需不需要|为什么|怎么|如何|什么(?!都|也)|哪"
)
_FIRM_ZH = re.compile(r"(?<![要需])不要|必须|(?<![区分特类级识])别")
_POLITE = re.compile(r"\b(?:can|could) (?:you|we)\b|\bwould you mind\b|\bplease\b|\b(?:ok|okay)\?")
_ACCEPTANCE = re.compile(
    r"\bdone (?:means|when|is|=)|\b(?:success|finished|complete) means|\b(?:done|finished|complete) (?:only )?"
    r"(?:when|once|if|until)\b|\bdefinition of done"
    rf"|^(?!.*\b(?:do not|never)\b(?!.*\buntil\b)).*\b{CHECK}\b.*\b{PASSING}\b|\bpassing (?:all )?(?:the )?{CHECK}\b"
    rf"|\b(?:run|verify|check)\b.*\bbefore (?:you |we )?(?:are )?{FINISHING}\b"
    r"|验收|才算|完成标准|(?:测试|编译|构建|检查|xx).*通过|通过.*测试"
)
_BACKWARD = re.compile(
    r"^(?:\S+ ){1,3}(?:it|them|that|that one|those|this|there)\b(?: \S+)?\W*$|^(?:must|should)\b"
    r"|^[这那]|它|^[^不别]{0,4}[也都]"
)


def is_question(words: str) -> bool:
    """A polite order is none."""
    if words.rstrip("!)").endswith(("?", "？")):
        return not _POLITE.search(words)
    in_chinese = not words.isascii() and _QUESTION_ZH.search(words) and not _FIRM_ZH.search(words)
    return bool(in_chinese or _QUESTION.match(bare(words)))


def is_acceptance(words: str) -> bool:
    return bool(_ACCEPTANCE.search(words))


@lru_cache(maxsize=256)
def section(heading: str) -> Section:
    """What the items under a heading are."""
    words = own_words(heading)
    if _RULES_AND_CRITERIA.search(words):  # Each item then says for itself which it is.
        return "rules"
    return next((name for name, pattern in _SECTIONS.items() if pattern.search(words)), "")


def points_back(order: str) -> bool:
    """Whether a clause leaves its subject to the one before it."""
    return bool(_BACKWARD.search(order))
