"""Hides secrets in text, and leaves hashes, ids and ordinary code alone.

A secret is known by its own shape, or by the name or the place that it is given, unless it is
clearly code or a placeholder. `forms` finds the candidates and `values` judges them.
When more is masked, raise `store.schema.MASKING`, so that what is stored is masked again.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import re2

from sessions.masking.finders import Span
from sessions.masking.forms import FORMS, Form
from sessions.masking.values import MASK

__all__ = ["MASK", "mask", "mask_all", "may_hold_secret"]


_COLOUR = r"\x1b\[[0-9;]*[mK]"
_SHORTEST_CHARS = 8  # Of a name with its value.


def may_hold_secret(packed: bytes) -> bool:
    """A quick test of many strings at once, in their packed form."""
    return bool(_telltales().Match(packed))


def mask(text: str) -> str:
    """A text with a secret also loses its colour codes, which can part a secret from its name."""
    bare = re.sub(_COLOUR, "", text) if "\x1b" in text else text
    raw = bare.encode(errors="replace")  # re2 works on bytes, and maps positions back slowly.
    suspected = _telltales().Match(raw)
    if not suspected:
        return text
    bytewise = raw.decode("latin-1")
    forms = [FORMS[index] for index in suspected if index < len(FORMS)]
    spans = sorted(span for form in forms for span in _secrets(form, raw, bytewise))
    return _hidden(raw, spans) if spans else text


def mask_all(value: Any) -> Any:
    """Lists and dicts with every string in them masked."""
    if isinstance(value, str):
        return mask(value) if len(value) >= _SHORTEST_CHARS else value
    if isinstance(value, list):
        return [mask_all(item) for item in value]
    if isinstance(value, dict):
        return {name: mask_all(item) for name, item in value.items()}
    return value


def _secrets(form: Form, raw: bytes, bytewise: str) -> Iterator[Span]:
    """What was let through may hold another name, so the search goes on from the first group."""
    pattern = _compiled(form.pattern)
    place = 0
    while match := pattern.search(raw, place):
        place = match.end(1)
        for span in form.find(bytewise, match):
            place = max(place, span[1])
            yield span


def _hidden(raw: bytes, spans: list[Span]) -> str:
    """Spans that overlap become one mask."""
    pieces = []
    place = 0
    for start, end in spans:
        if start >= place:
            pieces += [raw[place:start], MASK.encode()]
        place = max(place, end)
    return b"".join([*pieces, raw[place:]]).decode(errors="replace")


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.max_mem = 64 << 20  # A ceiling. With too little, re2 keeps dropping what it has learnt.
    return options


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(pattern.encode(), _options())


@cache
def _telltales() -> Any:
    """A search that says, in one pass over a text, which forms it may hold."""
    telltales = re2.Set.SearchSet(_options())
    for form in FORMS:
        telltales.Add((form.telltale or form.pattern).encode())
    telltales.Add(_COLOUR.encode())
    telltales.Compile()
    return telltales
