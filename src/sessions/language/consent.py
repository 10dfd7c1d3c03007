"""Whether the person's reply to a stopped step lets it go ahead."""

import re
from itertools import islice

from sessions.language.languages import in_any_language
from sessions.language.normalize import plain
from sessions.language.text import QUESTION_MARKS, split

GO_AHEAD = "go ahead"  # The words that the guard suggests, for a language that is not read here.

_OPENING_CHARS = 200
_OPENING_SENTENCES = 3

_AGREES = in_any_language(lambda language: language.consent.agrees)
_REFUSES = in_any_language(lambda language: language.consent.refuses)
_IDIOM = in_any_language(lambda language: language.consent.idiom)
_OKAY = in_any_language(lambda language: language.consent.okay).pattern
_COURTESY = in_any_language(lambda language: language.consent.courtesy).pattern


def is_go_ahead(reply: str) -> bool:
    """What follows the first sentence that agrees is another matter, and may hold new rules."""
    words = plain(reply[:_OPENING_CHARS]).strip()
    if _holds_only(f"{_OKAY}|{_COURTESY}", words):
        return not _holds_only(_COURTESY, words)
    for sentence in islice(split(words), _OPENING_SENTENCES):
        if is_question(sentence) or _REFUSES.find(_IDIOM.compiled.sub("", sentence)):
            return False
        if _AGREES.find(sentence):
            return True
    return False


def is_question(reply: str) -> bool:
    """Someone who asks back has not decided yet."""
    return reply.rstrip().endswith(QUESTION_MARKS)


def _holds_only(pattern: str, words: str) -> bool:
    return bool(re.fullmatch(rf"(?:\W*?(?>{pattern}))+\W*", words))
