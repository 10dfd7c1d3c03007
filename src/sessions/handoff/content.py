"""What a packet could say, each piece with its worth, before a budget decides what it does say."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import TypeVar

from msgspec import Struct


class Worth(IntEnum):
    """The order in which a budget is spent."""

    VITAL = 100  # The person's note, and the start of the goal and of the request.
    FAILURE = 96
    RULE = 90
    LATEST = 88  # The last words of the conversation.
    BEARINGS = 80  # What the next agent needs in order to take its first step.
    LIKELY_RULE = 79  # The most that a sentence in which no rule was recognised can reach.
    USEFUL = 60
    DETAIL = 35
    SPARE = 10


# The worth of words, by how many bytes of conversation came after them.
_RECENCY = (
    (0, Worth.LATEST),
    (600, Worth.BEARINGS),
    (1_200, 73),
    (3_000, 67),
    (7_000, Worth.USEFUL),
    (24_000, Worth.DETAIL),
    (200_000, Worth.SPARE),
)


class Piece(Struct, gc=False):
    text: str  # With the white space that follows it.
    worth: float  # 0 for one that is never given here.


class PacketItem(Struct, gc=False, kw_only=True):
    """An item of a section. A long quotation has several pieces, and may be given in part."""

    pieces: list[Piece]
    speaker: str = ""  # Who said it. Without one, the item is a line of a list.
    remark: str = ""
    data: str = ""  # Output of a tool: always fenced.
    step: int | None = None
    session: str = ""  # For an item from an earlier session of a chain, its short id.

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces).rstrip()


class PacketSection(Struct):
    name: str
    title: str
    entries: list[PacketItem]
    lead: str = ""  # Says how the entries are to be read.


T = TypeVar("T")


def entry(
    text: str,
    worth: float,
    *,
    remark: str = "",
    data: str = "",
    step: int | None = None,
    session: str = "",
) -> PacketItem:
    """An item that is given whole or not at all."""
    pieces = [Piece(text, worth)]
    return PacketItem(pieces=pieces, remark=remark, data=data, step=step, session=session)


def remarks(*texts: str) -> str:
    return "; ".join(text for text in texts if text)


def fading(items: Iterable[T], worth: float, fall: float) -> Iterator[tuple[T, float]]:
    """Each item with a worth lower than the last, so that no long list crowds out the others."""
    for place, item in enumerate(items):
        yield item, max(worth - fall * place, Worth.DETAIL - place / 10, Worth.SPARE)


def recency(distance: float) -> float:
    """The worth of words that lie `distance` bytes before the conversation's end."""
    for (near, high), (far, low) in pairwise(_RECENCY):
        if distance < far:
            return high - (high - low) * (distance - near) / (far - near)
    return Worth.SPARE
