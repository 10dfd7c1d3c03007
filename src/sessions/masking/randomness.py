"""How much a value looks like random characters, and how little like a name that someone wrote."""

import math
import re
from itertools import pairwise

_LETTERS = "abcdefghijklmnopqrstuvwxyz "  # The space is the start or the end of a word.
# For each letter, what each of _LETTERS costs after it, in bits, as one hexadecimal digit.
# The counts behind them are of the words in Python's standard library.
_FOLLOWERS = {
    "a": "8544975a5b6343c5a34366776a5",
    "b": "3766388944937746c4563a8b583",
    "c": "396837935c4478289563589b7c4",
    "d": "4785277a39a59748b65659a97c2",
    "e": "5844657a8c945386733496757a2",
    "f": "4a76447a2cb58737a4554b8b7c2",
    "g": "587829654cb57568c446589cb81",
    "h": "399729b93c867739c5756aac7c2",
    "i": "5645555c9c945245a543b6c6c66",
    "j": "4c7929cc6c79cc36c7583ccc8c2",
    "k": "587627694ca595779747685c8b2",
    "l": "3775259a3c949737c855589b5b3",
    "m": "358629aa4c865843c9565bbc7c3",
    "n": "494335395b778647a94366ab8c3",
    "o": "7644866b6b654254c3544657aa4",
    "p": "397738974c838834a364588c5c3",
    "q": "88978ac99ac7c577c65c1c9ccc3",
    "r": "3866276a4c775547c544678b5c2",
    "s": "695838854b7688559843598a6c2",
    "t": "486737b43c867847b4555979592",
    "u": "5556466c5cb44374c3439bcacb6",
    "v": "287b18aa3cca7858c778cb8abc3",
    "w": "387647a42c96844894479979cc3",
    "x": "574736974ca66973b7628995682",
    "y": "876757895cc65563c744986a891",
    "z": "4ca817c83cc67747c8869cac773",
    " ": "45444456487545548434565788c",
}
_PAIR_BITS = {
    (first, second): int(cost, 16)
    for first, costs in _FOLLOWERS.items()
    for second, cost in zip(_LETTERS, costs, strict=True)
}
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|.", re.DOTALL)
_HEXADECIMAL = re.compile(r"[0-9a-f-]+|[0-9A-F-]+")
_ALPHABETS = (
    (re.compile("[a-z]"), 26),
    (re.compile("[A-Z]"), 26),
    (re.compile("[0-9]"), 10),
    (re.compile(r"[_./ -]"), 2),
    (re.compile(r"[^\w./ -]"), 20),
)
_SAMPLE_CHARS = 96
_WORD_BITS = 1
_NUMBER_BITS = 5
_SEPARATOR_BITS = 2
_PUNCTUATION_BITS = 6
_SYMBOL_BITS = 11


def randomness(value: str) -> float:
    """The bits saved by spelling `value` as random characters, and not as words and numbers.

    Names and code come out below zero. A generated key gains two or three bits a character.
    """
    sample = value[:_SAMPLE_CHARS]
    as_words = sum(map(_piece_bits, _PIECE.findall(sample)))
    return as_words - len(sample) * math.log2(_alphabet_size(sample))


def _piece_bits(piece: str) -> float:
    if piece.isascii() and piece.isalpha():
        return _WORD_BITS + sum(_PAIR_BITS[pair] for pair in pairwise(f" {piece.lower()} "))
    if piece.isdigit():
        return _NUMBER_BITS + len(piece) * math.log2(10)
    if piece in "_./- ":
        return _SEPARATOR_BITS
    return _PUNCTUATION_BITS if piece in "()[]{}<>,:'\"|" else _SYMBOL_BITS


def _alphabet_size(sample: str) -> int:
    if _HEXADECIMAL.fullmatch(sample):
        return 16
    return sum(size for alphabet, size in _ALPHABETS if alphabet.search(sample)) or 256
