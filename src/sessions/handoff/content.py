"""What a packet could say, each piece with its worth, before a budget decides what it does say."""

from collections.abc import Iterable
from enum import IntEnum
from typing import TypeVar

from msgspec import Struct


class Worth(IntEnum):
    """The order in which a budget is spent."""

    VITAL = 100  # The person's note, and the start of the goal and of the request.
    FAILURE = 96
    RULE = 90
    BEARINGS = 80  # What the next agent needs in order to take its first step.
    LIKELY_RULE = 75  # The most that a sentence in which no rule was recognised can reach.
    USEFUL = 60
    DETAIL = 35
    SPARE = 10


class Piece(Struct, gc=False):
    text: str  # With the white space that follows it.
    worth: float  # 0 for one that is never given here, since it stands elsewhere in the packet.


class PacketItem(Struct, gc=False):
    """An item of a section. A long quotation has several pieces, and may be given in part."""

    pieces: list[Piece]
    remark: str = ""
    data: str = ""  # Output of a tool: always fenced.
    step: int | None = None
    session: str = ""  # For an entry from an earlier session of a chain, its short id.

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces).rstrip()


class Section(Struct):
    name: str
    title: str
    entries: list[PacketItem]
    lead: str = ""  # Says how the entries are to be read.


T = TypeVar("T")


def entry(
    text: str,
    worth: float,
    remark: str = "",
    data: str = "",
    step: int | None = None,
    session: str = "",
) -> PacketItem:
    return PacketItem([Piece(text, worth)], remark, data, step, session)


def fading(items: Iterable[T], worth: float, fall: float) -> Iterable[tuple[T, float]]:
    """Each item with a worth lower than the last, so that one long list cannot crowd out the other sections."""
    return (
        (item, max(worth - fall * place, Worth.DETAIL - place / 10, Worth.SPARE))
        for place, item in enumerate(items)
    )
