"""The seal on our short notes to an agent, which tells them from text that only looks like one.

A packet is known by its row in the history. A note has no row, so its id ends in a random seal.
"""

import os

from sessions import folders
from sessions.model import marker

_SEAL_BYTES = 6


def note(kind: str, text: str) -> str:
    """`text` marked as our own words. Back in a log, it is an event with the name `kind`."""
    seal = min(_seals(), default="") or _new_seal()
    return marker.wrap(f"{kind}-{seal}", text)


def kind_of(marked_id: str) -> str | None:
    """The kind of note that has this id, if the id bears our seal."""
    kind, _, seal = marked_id.rpartition("-")
    return kind if kind and seal in _seals() else None


def _seals() -> list[str]:
    """Each is the name of an empty file. Two first runs may make one each, and both hold."""
    return [name for name in os.listdir(folders.private("data", "seals")) if name.isalnum()]


def _new_seal() -> str:
    seal = os.urandom(_SEAL_BYTES).hex()
    with open(os.path.join(folders.private("data", "seals"), seal), "xb"):
        return seal
