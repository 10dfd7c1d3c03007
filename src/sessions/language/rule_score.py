"""How much a clause reads like a rule: its strongest cue, and the signs for and against taking it as one."""

import re
from functools import lru_cache

from sessions.language.en import rule_cues
from sessions.language.en.lexicon import CREATING, any_of, bare, compiled, opens_with_verb
from sessions.language.en.rule_cues import (
    CERTAIN,
    HINTED,
    LIKELY,
    MILESTONE,
    QUALITY,
    RECURRING,
    SIGN,
)
from sessions.language.sentences import HAN
from sessions.language.zh import rule_cues as chinese

_REMINDER = re.compile(
    r"(?:^|\b(?:and|but|also|please|just|always) )(?:remember|(?:keep|bear) in mind)(?: that| to|,| we| you)\b"
)
_STANDING_SCENE = re.compile(
    rf"\b{RECURRING}\b|\bevery\b|\bbefore you {MILESTONE}|\bwhen (?:you|(?!\w+thing)\w+ing)\b|每次|以后|今后"
)
_CONTINGENCY = re.compile(
    r"\b(?:if|when|where) (?:(?:you|we) (?:\w+ )?(?:need|have to|find|hit|run into|encounter|get stuck|are (?:un"
    r"|not )sure|change|add|touch)|in doubt|unsure|(?:any|some)thing (?:is )?(?:unclear|fails|breaks))"
)
_ORDER_ZH = re.compile("请|先|都|要")

# An order about how to work, and about things of a kind, outlasts one about a thing at hand.
_MANNER = any_of(
    """often frequently separately individually atomically incrementally concisely briefly strictly early gracefully
    loudly silently verbatim exactly yourself manually locally"""
)
_DETERMINER = any_of(
    "a an the this that these those my our your its it them me all some more another both if how what"
)
_FOR_ORDERS = [
    (
        2,
        rf"^\S+ (?:in |with |on |for )?(?:\w+,? )?{QUALITY},? (?:\S+ ){{0,2}}(?:\w*[^s\W]s|code|documentation)\b",
    ),
    (
        2,
        r"\b(?:smallest|simplest|fewest)\b|\b(?:separate|one|its own) (?:commit|pr|branch|file|worktree) (?:for each"
        r"|per)\b",
    ),
    (2, r"^fail \w+ly|^fail (?:fast|early|hard)"),
    (
        2,
        r"^commit (?:\S+ ){0,3}(?:often|frequently|separately|individually|atomically|early|as you)",
    ),
    (1, rf"\b{_MANNER}\b|\b(?:in|on|with|to|against) (?:\w+ )?{QUALITY}\b|\bconsistent\b"),
    (
        1,
        rf"^\S+ (?!{_DETERMINER}\b)(?:[a-z]+ )?[a-z]{{2,}}(?:[^s\W]s|logy) (?:in|with|as|to|by|and|on)\b",
    ),
    (1, r"\b(?:each|every\w*|any\w*)\b"),
    (1, r"^(?:use|work|commit|run|test)\b.*\b(?:branch|worktree|venv|env\w*|container|docker)\b"),
    (1, r"^use (?!the )"),
    (-1, r"\b(?:this|that|these|those|it|them|now|again|here|above|below|line \d+)\b|#\d"),
    (-1, rf"^{CREATING}\b"),
]

# "The title should be bold" asks for one change. A demand that holds in every case, or for a kind of thing, is a rule.
_FOR_DEMANDS = re.compile(
    r"\b(?:each|every\w*|all|any\w*|no|not|none|nothing|never|always|only|regardless|both|same|consistent\w*|exactly|if"
    r"|when\w*|unless|without|at (?:most|least)|as possible|support|avoid|compatible|works?|errors?|fail|throw|reject"
    r"|follow|use"
    rf"|before|fully|{QUALITY})\b|^(?:i think )?(?!{_DETERMINER}\b)(?:\S+ )?\w+[^s\W]s should"
)

_ERRAND = any_of(
    """update commit push merge close remove delete rename move add fix address review revert deprecate check look read
    pull switch go see clean create investigate"""
)
_DONE = any_of(
    """updated committed pushed merged closed removed deleted renamed moved added fixed addressed reviewed reverted
    deprecated replaced changed done resolved"""
)
_LASTING = re.compile(
    r"\b(?:not|never|always|every\w*|each|any\w*|only|before|until|when\w*|after)\b"
)
_AGAINST_UNLESS_LASTING = [
    (
        2,
        rf"\b(?:should|must|ha(?:s|ve) to|needs? to) (?:\w+ly |also |now |first )?(?:be (?:\w+ )?{_DONE})\b",
    ),
    (2, rf"\b(?:we|you) (?:\w+ )?(?:should|must|have to) (?:\w+ly |also |now |first )?{_ERRAND}\b"),
    (
        2,
        r"\b(?:sure|ensure) (?:to |you )(?:also )?(?:look|read|pull|switch|see|clean)\b|\b(?:sure"
        r"|ensure) we have an?\b",
    ),
    (
        2,
        rf"(?:\bsure|\bensure|\bremember|\bforget) (?:to |you )(?:also {_ERRAND}\b|{_ERRAND} .*\b(?:as well|too)\W*$)",
    ),
]
_AGAINST = [
    (2, r"\b(?:seems?|looks like|says|said|i thought|would have|supposed to)\b(?<!\bi said)"),
    (
        1,
        r"\b(?:i (?:do not think|guess|wonder|assume|suspect|believe|feel)|maybe|(?:^|but |and )may be|perhaps"
        r"|probably|might"
        r"|in theory|not sure|optionally|if you (?:want|like)|i do not know)\b|^\W*(?:or|alternatively|consider)\b",
    ),
    # A forecast, and not a demand.
    (
        2,
        r"\bshould (?:\w+ly |now |already |just )?(?:have (?:\w+ed|been|done)|be (?:fine|ok|good|enough|easy|there))\b",
    ),
    (
        2,
        r"^(?:i think )?(?:it|this|that|they) should (?:now|already|solve|fix|help|do|work\W*$|be \w+ing)"
        r"|should (?:now|already)\b",
    ),
]
# Before the cue: the clause tells of a duty, in passing or as a reason, and does not lay it down.
_EMBEDDING = re.compile(
    r"\b(?:because|since|whether|why|how|what|where|so|if|could be)\b|\b(?:which|who|\w+ that|they) (?:\w+ )?$"
)
_SUBJECT_WORDS = 14  # More words than this before the cue are a story, and not its subject.


@lru_cache(maxsize=4096)
def score(words: str, scene: str = "", only_certain: bool = False) -> float:
    """From 0 to CERTAIN. `scene` is the clause that sets this one's condition, such as "after each step".

    With `only_certain`, a lower score is not worked out in full.
    """
    order = bare(words)
    weight, lead = rule_cues.strongest(order, CERTAIN if only_certain else HINTED)
    if _is_standing(words, order, scene):
        weight = CERTAIN
        lead = ""
    elif weight < LIKELY and not only_certain and opens_with_verb(order):
        signs = _count(_FOR_ORDERS, order) + 3 * _is_contingency(scene, order)
        weight = min(round(max(weight, SIGN) + SIGN * signs, 1), LIKELY)
    elif weight == HINTED and _FOR_DEMANDS.search(order):
        weight = LIKELY
    if weight >= HINTED:
        doubts = _count(_AGAINST, words) + 2 * bool(lead and _is_embedded(lead))
        weight -= SIGN * (
            doubts if _LASTING.search(words) else doubts + _count(_AGAINST_UNLESS_LASTING, words)
        )
    return round(
        max(weight, chinese.weight(order) if not order.isascii() and HAN.search(order) else 0), 1
    )


def _is_standing(words: str, order: str, scene: str) -> bool:
    """Whether what `bare` took off, or the clause before, makes it a rule."""
    if ("remember" in words or " mind" in words) and _REMINDER.search(words, 0, 40):
        return True
    if "let us not " in words or "let us never " in words:
        return True
    ordered = scene and "also " not in words and (opens_with_verb(order) or _ORDER_ZH.match(order))
    return bool(ordered and _STANDING_SCENE.search(scene))


def _is_contingency(scene: str, order: str) -> bool:
    """An order for a case that may come up, and not a hint about where to look."""
    return bool(_CONTINGENCY.search(scene)) and not order.startswith(("read ", "look ", "check "))


def _is_embedded(lead: str) -> bool:
    if lead.startswith(("if ", "note that")):
        return False
    return lead.count(" ") > _SUBJECT_WORDS or bool(_EMBEDDING.search(lead))


def _count(signs: list[tuple[int, str]], text: str) -> int:
    return sum(count for count, pattern in signs if compiled(pattern).search(text))
