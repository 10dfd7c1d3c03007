"""Chooses what fits into a number of bytes, most worth first."""

from typing import NamedTuple

from msgspec.structs import replace

from sessions.handoff import markdown
from sessions.handoff.content import PacketItem, Piece, Section
from sessions.model import marker

_GAP_BYTES = len(markdown.GAP.encode())


class Choice(NamedTuple):
    sections: list[Section]
    left_out: dict[
        str, int
    ]  # By section name: how many entries are missing, or given only in part.


def size(text: str) -> int:
    """Bytes that `text` takes inside a packet."""
    return len(marker.inert(text).encode())


def choose(sections: list[Section], room: int) -> Choice:
    offers = [
        (piece, place, entry, section)
        for section in sections
        for entry in section.entries
        for place, piece in enumerate(entry.pieces)
        if piece.worth
    ]
    taken: dict[int, set[int]] = {}
    opened: set[str] = set()
    for piece, place, entry, section in sorted(offers, key=lambda offer: -offer[0].worth):
        if len(piece.text) > room + 2 * _GAP_BYTES:
            continue
        places = taken.get(id(entry), set())
        cost = size(markdown.quoted(piece.text)) + _GAP_BYTES * _more_gaps(entry, places, place)
        if not places:
            cost += size(markdown.item(entry, ""))
        if section.name not in opened:
            cost += size(markdown.heading(section))
        if cost <= room:
            room -= cost
            taken[id(entry)] = places
            places.add(place)
            opened.add(section.name)

    def kept(section: Section) -> Section:
        return replace(
            section,
            entries=[_part(each, taken[id(each)]) for each in section.entries if id(each) in taken],
        )

    missing = {
        section.name: sum(
            len(taken.get(id(entry), ())) < _offered(entry) for entry in section.entries
        )
        for section in sections
    }
    return Choice(
        [kept(section) for section in sections if section.name in opened],
        {name: count for name, count in missing.items() if count},
    )


def _offered(entry: PacketItem) -> int:
    return sum(bool(piece.worth) for piece in entry.pieces)


def _more_gaps(entry: PacketItem, places: set[int], place: int) -> int:
    """Taking a piece splits the gap that it lies in, shortens it or closes it."""
    open_sides = sum(
        0 <= side < len(entry.pieces) and side not in places for side in (place - 1, place + 1)
    )
    return open_sides - bool(places)


def _part(entry: PacketItem, places: set[int]) -> PacketItem:
    pieces = [
        piece if place in places else Piece(markdown.GAP, 0)
        for place, piece in enumerate(entry.pieces)
        if place in places or place == 0 or place - 1 in places
    ]
    return replace(entry, pieces=pieces)
