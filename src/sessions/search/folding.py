"""Text as the index compares it: in lower case, composed, and without Latin accents."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

_ACCENTED = "[\u00e0-\u024f\u1e00-\u1eff]"
_JOINING = "[\u0300-\u036f\u1160-\u11ff\u3099\u309a]"  # Accents, Hangul's parts, kana's voicing.


class Folded(NamedTuple):
    text: str
    offsets: Sequence[int]  # Where each of its characters, and its end, is in the original.


def fold(text: str) -> Folded:
    offsets: Sequence[int] = range(len(text) + 1)
    if text.isascii():
        return Folded(text.lower(), offsets)
    if re.search(_JOINING, text):
        text, offsets = _composed(text)
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    return Folded(re.sub(_ACCENTED, lambda letter: _plain(letter[0]), lower), offsets)


def _composed(text: str) -> Folded:
    """One character for each letter with all that joins it."""
    clusters = list(re.finditer(f"(?s).{_JOINING}*", text))
    letters = [unicodedata.normalize("NFC", cluster[0])[0] for cluster in clusters]
    return Folded("".join(letters), [*(cluster.start() for cluster in clusters), len(text)])


@cache
def _plain(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
