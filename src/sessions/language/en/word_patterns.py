"""Small tools for writing and applying word patterns."""

import re
from functools import lru_cache

_MARKS = "✅✓✔"
_LETTERS = bytes(
    ord(chr(code).lower()) if chr(code).isalpha() and code < 128 else 32 for code in range(256)
)
_QUOTED = re.compile(r'`[^`]+`|"(?<!\w")(?=[^\s:,])[^"]{1,100}"|“[^”]{1,100}”')


def either(words: str) -> str:
    """A pattern for any of these whole words. Each is a pattern itself, with `_` for a space."""
    return r"\b(?:" + "|".join(words.split()).replace("_", " ") + r")\b"


def cues(words: str) -> frozenset[bytes]:
    return frozenset(words.encode().split())


@lru_cache(maxsize=8)  # A line is asked about several times in a row.
def words_in(text: str) -> list[bytes]:
    """In lower case, and a tick mark as the word "tick". Ten times faster than a search for any of many words."""
    words = text.encode(errors="replace").translate(_LETTERS).split()
    return (
        [*words, b"tick"] if not text.isascii() and any(mark in text for mark in _MARKS) else words
    )


@lru_cache(maxsize=8)
def outside_quotes(text: str) -> str:
    """The same length, with the inside of each code span and quotation blanked."""
    if "`" not in text and '"' not in text and "“" not in text:
        return text
    return _QUOTED.sub(lambda span: "`" + "_" * (len(span[0]) - 2) + "`", text)
