"""The query language. Whatever is typed means something: there is no syntax error."""

import re
from typing import NamedTuple

from sessions.search.words import tokens

FILTERS = ("agent", "project", "branch", "since", "until", "in", "file", "has")
_MAX_TERMS = 24
_PIECE = re.compile(rf'(-?)(?:({"|".join(FILTERS)}):)?(?:["“]([^"”]*)["”]?|(\S*))', re.IGNORECASE)


class Term(NamedTuple):
    text: str
    quoted: bool = False


class Filter(NamedTuple):
    name: str
    values: list[str]  # Any of them will do.
    negated: bool = False


class Query(NamedTuple):
    terms: list[Term]
    excluded: list[Term]
    filters: list[Filter]


def parse(text: str) -> Query:
    query = Query([], [], [])
    for piece in _PIECE.finditer(text.encode(errors="replace").decode().replace("\0", " ")):
        minus, name, quoted, bare = piece.groups()
        value = bare if quoted is None else quoted
        if name:
            values = list(filter(None, value.split(",") if quoted is None else [value]))
            query.filters.extend([Filter(name.lower(), values, bool(minus))] if values else [])
        elif tokens(value):
            # `--force` is a word to look for, as is the `-rf` of `rm -rf`.
            is_option = quoted is None and (
                value.startswith("-") or (value.isascii() and len(value) <= 2)
            )
            terms = query.excluded if minus and not is_option else query.terms
            if (term := Term(value, quoted is not None)) not in terms and len(terms) < _MAX_TERMS:
                terms.append(term)
    return query
