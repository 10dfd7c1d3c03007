"""The query language. Whatever is typed means something: there is no syntax error."""

import re
from typing import NamedTuple

from sessions.search.function_words import is_function_word
from sessions.search.words import tokens

FILTERS = ("agent", "project", "branch", "since", "until", "in", "file", "has")
_MAX_TERMS = 24
_DESCRIPTION = 4  # With so many other words, function words are not worth looking up.
_PIECE = re.compile(rf'(-?)(?:({"|".join(FILTERS)}):)?(?:["“]([^"”]*)["”]?|(\S*))', re.IGNORECASE)


class Term(NamedTuple):
    text: str
    quoted: bool = False
    minor: bool = False  # A function word: it adds a little, and no session needs it.


class Filter(NamedTuple):
    name: str
    values: list[str]  # Any of them will do.
    negated: bool = False


class Query(NamedTuple):
    terms: list[Term]
    excluded: list[Term]
    filters: list[Filter]


def parse(text: str) -> Query:
    terms: list[Term] = []
    excluded: list[Term] = []
    filters: list[Filter] = []
    for piece in _PIECE.finditer(text.encode(errors="replace").decode().replace("\0", " ")):
        minus, name, quoted, bare = piece.groups()
        value = bare if quoted is None else quoted
        if name:
            values = list(filter(None, value.split(",") if quoted is None else [value]))
            if values:
                filters.append(Filter(name.lower(), values, bool(minus)))
        elif not tokens(value):
            continue
        elif minus and (quoted is not None or not _is_option(value)):
            excluded.append(Term(value, quoted is not None))
        else:
            is_word = quoted is None and not minus
            terms.append(Term(value, quoted is not None, is_word and is_function_word(value)))
    return Query(_worth_seeking(_distinct(terms))[:_MAX_TERMS], _distinct(excluded), filters)


def _is_option(after_minus: str) -> bool:
    """`--force` is a word to look for, as is the `-rf` of `rm -rf`."""
    return after_minus.startswith("-") or (after_minus.isascii() and len(after_minus) <= 2)


def _distinct(terms: list[Term]) -> list[Term]:
    return list(dict.fromkeys(terms))


def _worth_seeking(terms: list[Term]) -> list[Term]:
    telling = [term for term in terms if not term.minor]
    if len(telling) >= _DESCRIPTION:
        return telling
    if not telling or len(terms) == 2:  # Such as `git am`, or a word that is still being typed.
        return [term._replace(minor=False) for term in terms]
    return terms
