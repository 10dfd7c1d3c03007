"""How words are meant: as a question, a criterion, or an item under a heading."""

from functools import lru_cache
from typing import Literal

from sessions.language.languages import in_any_language, languages_of
from sessions.language.normalize import own_words
from sessions.language.text import QUESTION_MARKS
from sessions.language.wording import Wording

Section = Literal["", "acceptance", "forbidden", "rules", "description"]

LABEL = in_any_language(lambda language: language.headings.label).compiled
_CRITERION = in_any_language(lambda language: language.headings.criterion)
_POLITE = in_any_language(lambda language: language.headings.polite)
_MIXED_HEADING = in_any_language(lambda language: language.headings.mixed_heading)
_SECTIONS: dict[Section, Wording] = {
    "acceptance": in_any_language(lambda language: language.headings.acceptance_heading),
    "forbidden": in_any_language(lambda language: language.headings.forbidden_heading),
    "rules": in_any_language(lambda language: language.headings.rules_heading),
    "description": in_any_language(lambda language: language.headings.description_heading),
}


def is_question(words: str) -> bool:
    """A polite order is none."""
    if words.rstrip("!)").endswith(QUESTION_MARKS):
        return not _POLITE.find(words)
    return any(language.is_question(words) for language in languages_of(words))


def is_acceptance(words: str) -> bool:
    return bool(_CRITERION.find(words))


@lru_cache(maxsize=256)
def section(heading: str) -> Section:
    """What the items under a heading are."""
    words = own_words(heading)
    if _MIXED_HEADING.find(words):  # Each item then says for itself which it is.
        return "rules"
    return next((name for name, wording in _SECTIONS.items() if wording.find(words)), "")
