"""Spoils records in the ways that crashes and new versions of an agent do."""

from random import Random

import msgspec

_ODD_SCALARS = (None, True, -1, 0.5, 10**30, "", "odd", "\0")
_ODD_VALUES: tuple[object, ...] = (
    *_ODD_SCALARS,
    *([], [None], [[1]], ["odd"]),
    *({}, {"text": 1}, {"type": {}}),
)
_JUNK = (b"\xff\xfe", b"\0" * 9, b"\n", b'"', b"\\ud83d", b"[" * 2000)


def encode_badly(chance: Random, value: object) -> bytes:
    """The JSON of `value`: often sound, sometimes with odd fields, sometimes torn."""
    rate = chance.choice((0, 0.02, 0.15))
    return damaged(chance, msgspec.json.encode(spoiled(chance, value, rate)))


def spoiled(chance: Random, value: object, rate: float) -> object:
    """`value` with some fields left out, and some of another type."""
    if chance.random() < rate:
        return chance.choice(_ODD_VALUES)
    if isinstance(value, dict):
        return {
            name: spoiled(chance, item, rate)
            for name, item in value.items()
            if chance.random() > rate / 3
        }
    if isinstance(value, list):
        return [spoiled(chance, item, rate) for item in value]
    return value


def damaged(chance: Random, raw: bytes) -> bytes:
    """`raw`, sometimes torn or with bytes that do not belong."""
    at = chance.randrange(len(raw))
    junk = chance.choice(_JUNK)
    return chance.choices((raw, raw[:at], raw[:at] + junk + raw[at:]), (8, 1, 1))[0]
