"""Decides whose work each change between two checkpoints is."""

import os
import time
from collections.abc import Collection, Iterator
from dataclasses import replace

from sessions.checkpoints import objects, snapshot
from sessions.checkpoints.ignore import GENERATED
from sessions.checkpoints.model import State, Unknown
from sessions.model.events import Kind
from sessions.rewind.alignment import Alignment, Span
from sessions.rewind.build_plan import unsaved_then
from sessions.rewind.reverse import Move

_STALE_SECONDS = (
    3600  # A checkpoint from this long before the session may lack much of the person's work.
)
# Claims to a path. Those that end in NEAR rest on checkpoints that no hook took.
_NAMED_BY_EDIT = 5
_NAMED = 4
_RAN = 3
_NAMED_NEAR = 2
_RAN_NEAR = 1


def moves_in(trail: Alignment, chosen: Collection[Span]) -> list[Move]:
    """What the calls of `chosen` changed, oldest first. Calls may overlap, so each gap is judged by itself."""
    running: dict[int, list[Span]] = {
        place: []
        for place in sorted({place for span in chosen for place in range(span.first, span.last)})
    }
    if not running:
        return []
    start = min(running)
    end = max(running) + 1
    for span in trail.spans:
        for place in range(max(span.first, start), min(span.last, end)):
            running.get(place, []).append(span)
    states = _states(trail, {end for place in running for end in (place, place + 1)})
    pairs = [(states[place], states[place + 1]) for place in running]
    wanted = set(chosen)
    moves = []
    for place, (old, new), difference in zip(
        running, pairs, objects.differences(trail.store, pairs), strict=True
    ):
        over = (
            trail.checkpoints[place + 1].time if place + 1 < len(trail.checkpoints) else time.time()
        )
        for path, (before, after) in (
            dict(_vanished(trail.store.root, old, new)) | difference
        ).items():
            before = unsaved_then(before) if isinstance(before, Unknown) else before
            move = Move(path, before, after, over, permissions=old.manifest.permissions.get(path))
            if owned := _owned(trail, move, running[place], wanted):
                moves.append(owned)
    return moves


def _states(trail: Alignment, places: set[int]) -> dict[int, State]:
    listed = {
        place: trail.checkpoints[place].commit for place in places if place < len(trail.checkpoints)
    }
    states = objects.states(trail.store, listed.values())
    return {
        place: states[listed[place]] if place in listed else snapshot.capture(trail.store)
        for place in places
    }


def _vanished(root: str, old: State, new: State) -> Iterator[tuple[str, tuple[Unknown, None]]]:
    """What was deleted without ever being saved."""
    unsaved = old.manifest.unsaved()
    for path in unsaved.keys() - new.manifest.unsaved().keys():
        if not path.endswith(GENERATED) and not os.path.lexists(os.path.join(root, path)):
            yield path, (Unknown(unsaved[path]), None)


def _owned(trail: Alignment, move: Move, running: list[Span], chosen: set[Span]) -> Move | None:
    ranks = {span: rank for span in running if (rank := _claim(trail, span, move.path.rstrip("/")))}
    best = max(ranks.values(), default=0)
    claimants = [span for span, rank in ranks.items() if rank == best]
    mine = [span for span in claimants if span in chosen]
    if not mine:
        return None
    steps = tuple(span.step.top.key for span in mine if span.step)
    move = replace(
        move,
        calls=tuple(span.call for span in mine),
        steps=steps,
        unnamed=best in (_RAN, _RAN_NEAR),
    )
    shared = len(mine) < len(claimants)
    if shared:
        who = "another step" if all(span.ours for span in claimants) else "another session"
        move = replace(move, doubt=f"{who} may have changed it")
    if best >= _RAN:
        return move
    return None if shared and not move.unnamed else _approximate(trail, move, mine)


def _claim(trail: Alignment, span: Span, path: str) -> int:
    """How strongly a call claims a path that changed while it ran. An edit tool owns only what it names."""
    step = span.step
    if not span.exact:
        if step and step.aims_at(path):
            return _NAMED_NEAR
        return _RAN_NEAR if step and step.event.kind is not Kind.EDIT else 0
    edited = trail.checkpoints[span.first].paths
    if edited or (step and step.event.kind is Kind.EDIT):
        named = path in edited or (step and step.aims_at(path))
        return _NAMED_BY_EDIT if named or _behind_link(trail.store.root, edited, path) else 0
    return _NAMED if step and step.mentions(path) else _RAN


def _behind_link(root: str, edited: Collection[str], path: str) -> bool:
    """An edit of a link changes the file that it points to."""
    return any(
        os.path.realpath(os.path.join(root, each)) == os.path.join(root, path) for each in edited
    )


def _approximate(trail: Alignment, move: Move, spans: list[Span]) -> Move:
    first = spans[0]
    last = spans[-1]
    move = replace(move, grade="approximate")
    if move.unnamed:
        near = first.near_start and last.near_end
        return (
            move
            if near
            else replace(move, doubt="no checkpoint is close enough to tell who changed it")
        )
    if not last.near_end and move.after and last.step:
        move = replace(move, after=Unknown(""), time=last.step.end or 0)
    if trail.checkpoints[first.first].time < trail.session.started - _STALE_SECONDS:
        return replace(move, grade="partial", remark="from a checkpoint long before the session")
    return move
