"""Chooses what fits into a number of bytes, most worth first."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from sessions.handoff import markdown
from sessions.handoff.content import PacketItem, PacketSection, Piece
from sessions.model import marker

_GAP_BYTES = len(markdown.GAP.encode())
_SCRAP_BYTES = 200  # What is left of a budget when filling it further would only add scraps.


class Choice(NamedTuple):
    sections: list[PacketSection]
    left_out: dict[str, int]  # By section name: how many items are missing, or given in part.


class _Offer(NamedTuple):
    worth: float
    place: int  # Of the piece in its item.
    item: PacketItem
    section: PacketSection


def size(text: str) -> int:
    """Bytes that `text` takes inside a packet."""
    return len(marker.inert(text).encode())


def choose(sections: list[PacketSection], room: int) -> Choice:
    taken: dict[int, set[int]] = defaultdict(set)  # The places of the pieces, by their item's id.
    opened: set[str] = set()
    for _, place, item, section in _offers(sections):
        if len(item.pieces[place].text) > room + 2 * _GAP_BYTES:
            continue
        places = taken[id(item)]
        is_scrap = room < _SCRAP_BYTES and item.speaker and not places and len(item.pieces) > 1
        cost = _cost(item, places, place)
        if section.name not in opened:
            cost += size(markdown.heading(section))
        if cost <= room and not is_scrap:
            room -= cost
            places.add(place)
            opened.add(section.name)

    kept = []
    left_out = {}
    for section in sections:
        items = [_part(item, taken[id(item)]) for item in section.entries if taken[id(item)]]
        if items:
            kept.append(replace(section, entries=items))
        missing = sum(len(taken[id(item)]) < _offered(item) for item in section.entries)
        if missing:
            left_out[section.name] = missing
    return Choice(kept, left_out)


def _offers(sections: list[PacketSection]) -> list[_Offer]:
    offers = [
        _Offer(piece.worth, place, item, section)
        for section in sections
        for item in section.entries
        for place, piece in enumerate(item.pieces)
        if piece.worth
    ]
    return sorted(offers, key=lambda offer: -offer.worth)


def _offered(item: PacketItem) -> int:
    return sum(bool(piece.worth) for piece in item.pieces)


def _cost(item: PacketItem, places: set[int], place: int) -> int:
    """Taking a piece splits the gap that it lies in, shortens it or closes it."""
    sides = (side for side in (place - 1, place + 1) if 0 <= side < len(item.pieces))
    new_gaps = sum(side not in places for side in sides) - bool(places)
    cost = size(markdown.quoted(item, item.pieces[place].text)) + _GAP_BYTES * new_gaps
    return cost if places else cost + size(markdown.item(item, ""))


def _part(item: PacketItem, places: set[int]) -> PacketItem:
    pieces = []
    for place, piece in enumerate(item.pieces):
        if place in places:
            pieces.append(piece)
        elif place == 0 or place - 1 in places:
            pieces.append(Piece(markdown.GAP, 0))
    return replace(item, pieces=pieces)
