"""Weak signs that a passage is worth quoting. They only rank, so a false one costs a few bytes."""

from typing import Literal

from sessions.language.languages import in_any_language
from sessions.language.normalize import plain
from sessions.language.prohibition import is_prohibition
from sessions.language.rules import rule_score
from sessions.language.wording import Wording, any_word

Likeness = Literal["close", "loose", "none"]

_NEARLY_A_RULE = 0.3
_INSISTS = in_any_language(lambda language: language.hints.insists)
_GUIDES = in_any_language(lambda language: language.hints.guides)
_POINTS_BACK = in_any_language(lambda language: language.hints.points_back)
_GIVES_UP = in_any_language(lambda language: language.hints.gives_up)
# "Never" and "always" in languages that we do not otherwise read.
_INSISTS_ELSEWHERE = Wording(
    any_word("nunca siempre sempre jamais toujours niemals immer никогда всегда нельзя только")
    + "|ないで|必ず|하지 ?마|반드시",
    matches=["die datenbank bleibt immer unangetastet", "変更しないでください"],
    misses=["das zimmer ist leer"],
)


def likeness_to_rule(sentence: str) -> Likeness:
    """A wider net than `rules_in` casts."""
    words = plain(sentence)
    if is_prohibition(sentence) or _INSISTS.find(words) or _INSISTS_ELSEWHERE.find(words):
        return "close"
    if rule_score(sentence) >= _NEARLY_A_RULE:
        return "close"
    return "loose" if _GUIDES.find(words) else "none"


def points_back(sentence: str) -> bool:
    """Whether it would make no sense without the sentence before it."""
    return bool(_POINTS_BACK.find(plain(sentence)))


def tells_of_dead_end(text: str) -> bool:
    """Whether an agent says that it tried something and gave it up."""
    return bool(_GIVES_UP.find(plain(text)))
