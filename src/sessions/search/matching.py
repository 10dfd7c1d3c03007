"""The documents that match one term. The search widens in steps: exact, prefix, stem, other spellings."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sessions.search import spelling
from sessions.search.layout import NOISE, SESSION_SHIFT, TALK, role_of
from sessions.search.query import Term
from sessions.search.words import humps, is_unspaced, tokens
from sessions.store.database import Database

_PREFIX = 0.75
_STEM = 0.55
_BY_EDITS = {1: 0.7, 2: 0.5}
_RARE = 3  # A word in no more documents than this may itself be a typo.
_COMMON = 2000  # A word in more documents than this needs no widening.
_SHORTEST_PREFIX = {TALK: 2, NOISE: 3}
_ENDINGS = ("ations", "ation", "ings", "ing", "ions", "ion", "ies", "ed", "es", "ly", "s", "e", "y")
_SHORTEST_STEM = 4


class Form(NamedTuple):
    """One way in which a term may be written, and where it is."""

    words: list[str]
    weight: float
    documents: set[int]


class Match(NamedTuple):
    typed: str
    forms: list[Form]  # Best first; a document is in only one.
    sessions: set[int]
    meant: str = ""  # Another spelling that was searched for.

    @property
    def frequency(self) -> int:
        return sum(len(form.documents) for form in self.forms)


class Matcher:
    def __init__(self, index: Database, tiers: Sequence[str], roles: frozenset[int] | None) -> None:
        self._index = index
        self._tiers = tiers
        self._roles = roles

    def match(self, term: Term) -> list[Match]:
        """One match; or, for a compound that occurs nowhere whole, one for each of its parts."""
        words = tokens(term.text.lower())
        if term.quoted:
            return [self.exactly(term)]
        forms = self._forms(term.text, words)
        found = sum(len(form.documents) for form in forms)
        if len(words) > 1 and not found and (parts := _parts(words)) != ["".join(words)]:
            return [match for part in parts for match in self.match(Term(part))]
        spellings = self._spellings(words[0], found) if len(words) == 1 else []
        for spelt, edits in spellings:
            self._add(forms, [spelt], _BY_EDITS[edits])
        return [_match(term.text, forms, spellings[0][0] if spellings else "")]

    def exactly(self, term: Term) -> Match:
        forms: list[Form] = []
        self._add(forms, tokens(term.text.lower()), 1)
        return _match(term.text, forms)

    def _forms(self, typed: str, words: list[str]) -> list[Form]:
        forms: list[Form] = []
        self._add(forms, words, 1)
        if is_unspaced(words[-1][0]) or (forms and len(forms[0].documents) > _COMMON):
            return forms
        self._add(forms, words, _PREFIX, prefix=True)
        if forms and len(forms[-1].documents) > _COMMON:
            return forms
        if len(words) == 1 and (stem := _stem(words[0])):
            self._add(forms, [stem], _STEM, prefix=True)
        # The same name in the other convention: user_name for userName, and the reverse.
        other = (
            ["".join(words)]
            if len(words) > 1
            else [part.lower() for part in humps(tokens(typed)[0])]
        )
        if other != words and typed.isascii():
            self._add(forms, other, _PREFIX, prefix=True)
        return forms

    def _spellings(self, word: str, found: int) -> list[tuple[str, int]]:
        if found > _RARE or not spelling.correctable(word):
            return []
        if found:
            return spelling.commoner_spellings(self._index, self._tiers[0], word, at_least=found)
        spellings: list[tuple[str, int]] = []
        for tier in self._tiers:
            if not any(edits == 1 for _, edits in spellings):
                spellings += spelling.nearest(
                    self._index, tier, word, anchor=1 if tier == TALK else 2
                )
        return sorted(dict(spellings).items(), key=lambda each: each[1])

    def _add(
        self, forms: list[Form], words: list[str], weight: float, prefix: bool = False
    ) -> None:
        documents: set[int] = set()
        for tier in self._tiers:
            if prefix and len(words[-1]) < _SHORTEST_PREFIX[tier]:
                continue
            phrase = f'"{" ".join(words)}"{"*" * prefix}'  # Words are alphanumeric, so this is never FTS syntax.
            listed = self._index.value(
                f"SELECT json_group_array(rowid) FROM {tier} WHERE {tier} MATCH ?", phrase
            )
            documents.update(json.loads(listed))
        for form in forms:
            documents -= form.documents
        if self._roles is not None:
            documents = {document for document in documents if role_of(document) in self._roles}
        if documents:
            forms.append(Form(words, weight, documents))


def _match(typed: str, forms: list[Form], meant: str = "") -> Match:
    return Match(
        typed,
        forms,
        {document >> SESSION_SHIFT for form in forms for document in form.documents},
        meant,
    )


def _stem(word: str) -> str:
    stems = (word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending))
    return next((stem for stem in stems if len(stem) >= _SHORTEST_STEM and word.isalpha()), "")


def _parts(words: list[str]) -> list[str]:
    """The words of a compound. Unspaced text becomes overlapping pairs, as most of its words have two characters."""
    parts = []
    for before, word, after in zip(["a", *words], words, [*words[1:], "a"], strict=False):
        if is_unspaced(word[0]) and is_unspaced(after[0]):
            parts.append(word + after)
        elif not (is_unspaced(word[0]) and is_unspaced(before[0])):
            parts.append(word)
    return parts
