"""Whether words forbid something, hold back from it, or demand it."""

from functools import lru_cache

from sessions.language.languages import in_any_language
from sessions.language.normalize import own_words, plain

_FORBIDS = in_any_language(lambda language: language.prohibitions.forbids)
_NEGATES = in_any_language(lambda language: language.prohibitions.negates)
_RESTRAINS = in_any_language(lambda language: language.prohibitions.restrains)
_DEMANDS = in_any_language(lambda language: language.prohibitions.demands)


@lru_cache(maxsize=4096)
def is_prohibition(text: str, strict: bool = False) -> bool:
    """Whether it speaks against doing something. With `strict`, "no need to" is not enough."""
    if strict:
        return bool(_FORBIDS.find(own_words(text)))
    return bool(_FORBIDS.find(plain(text)) or _NEGATES.find(plain(text)))


def is_restraint(text: str) -> bool:
    """A prohibition, or its other side: "keep it as it is"."""
    return is_prohibition(text) or bool(_RESTRAINS.find(plain(text)))


def is_duty(text: str) -> bool:
    return bool(_DEMANDS.find(plain(text)))
