"""Decides whose work each change between two checkpoints is."""

import os
import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from enum import IntEnum

from sessions.checkpoints import objects, snapshot
from sessions.checkpoints.ignore import is_cache
from sessions.checkpoints.model import Unknown, WorkspaceState, folders_above
from sessions.model.events import Kind
from sessions.projects import is_work_tree, project_of
from sessions.rewind.alignment import Alignment, Span
from sessions.rewind.build_plan import unsaved_then
from sessions.rewind.calls import Call
from sessions.rewind.reverse import Move

# A checkpoint from this long before the session may lack much of the person's work.
_STALE_SECONDS = 3600
_UNATTENDED_SECONDS = 5


class _Claim(IntEnum):
    """How strongly a call claims a path. NEAR rests on checkpoints that no hook took for it."""

    NONE = 0
    UNLIKELY = 1
    RAN_NEAR = 2
    NAMED_NEAR = 3
    RAN = 4
    NAMED = 5
    NAMED_BY_EDIT = 6


def moves_in(alignment: Alignment, chosen: Collection[Span]) -> list[Move]:
    """What the calls of `chosen` changed, oldest first.

    Calls may overlap, so the time between each two checkpoints is judged by itself.
    """
    places = sorted({place for span in chosen for place in range(span.first, span.last)})
    if not places:
        return []
    running: dict[int, list[Span]] = {place: [] for place in places}
    for span in alignment.spans:
        for place in range(max(span.first, places[0]), min(span.last, places[-1] + 1)):
            running.get(place, []).append(span)
    states = _states(alignment, {end for place in places for end in (place, place + 1)})
    pairs = [(states[place], states[place + 1]) for place in places]
    differences = objects.differences(alignment.store, pairs)
    wanted = set(chosen)
    moves = []
    for place, (old, new), difference in zip(places, pairs, differences, strict=True):
        is_last = place + 1 == len(alignment.checkpoints)
        over = time.time() if is_last else alignment.checkpoints[place + 1].time
        cloned = tuple(set(new.manifest.repositories).difference(old.manifest.repositories))
        changed = dict(_vanished(alignment.store.root, old, new)) | difference
        for path, (before, after) in changed.items():
            move = Move(
                path,
                unsaved_then(before) if isinstance(before, Unknown) else before,
                after,
                over,
                permissions=old.manifest.permissions.get(path),
                origin=old.commit,
                cloned=path.startswith(cloned),
            )
            if owned := _owned(alignment, move, running[place], wanted):
                moves.append(owned)
    return moves


def _states(alignment: Alignment, places: set[int]) -> dict[int, WorkspaceState]:
    listed = {
        place: alignment.checkpoints[place].commit
        for place in places
        if place < len(alignment.checkpoints)
    }
    states = objects.states(alignment.store, listed.values())
    return {
        place: states[listed[place]] if place in listed else snapshot.capture(alignment.store)
        for place in places
    }


def _vanished(
    root: str, old: WorkspaceState, new: WorkspaceState
) -> Iterator[tuple[str, tuple[Unknown, None]]]:
    """What was deleted without ever being saved."""
    unsaved = old.manifest.unsaved()
    for path in unsaved.keys() - new.manifest.unsaved().keys():
        if not is_cache(path) and not os.path.lexists(os.path.join(root, path)):
            yield path, (Unknown(unsaved[path]), None)


def _owned(alignment: Alignment, move: Move, running: list[Span], chosen: set[Span]) -> Move | None:
    claims = {span: _claim(alignment, span, move.path.rstrip("/")) for span in running}
    best = max(claims.values(), default=_Claim.NONE)
    claimants = [span for span, claim in claims.items() if claim == best]
    mine = [span for span in claimants if span in chosen]
    if not mine or best is _Claim.NONE:
        return None
    move = replace(
        move,
        calls=tuple(span.call for span in mine),
        steps=tuple(span.step.top.key for span in mine if span.step),
        unnamed=best in (_Claim.RAN, _Claim.RAN_NEAR, _Claim.UNLIKELY),
    )
    if best is _Claim.UNLIKELY:
        return replace(move, doubt="it changed during a command that does not write there")
    shared = len(mine) < len(claimants)
    if shared:
        who = "another step" if all(span.ours for span in claimants) else "another session"
        move = replace(move, doubt=f"{who} may have changed it")
    if best >= _Claim.RAN:
        return move
    return None if shared and not move.unnamed else _approximate(alignment, move, mine)


def _claim(alignment: Alignment, span: Span, path: str) -> _Claim:
    """An edit tool owns only what it names, and a plain file command only what it can reach."""
    step = span.step
    edited = alignment.checkpoints[span.first].paths if span.exact else ()
    if edited or (step and step.event.kind is Kind.EDIT):
        if not span.exact:
            return _Claim.NAMED_NEAR if step and step.aims_at(path) else _Claim.NONE
        is_named = path in edited or (step and step.aims_at(path))
        is_linked = _behind_link(alignment.store.root, edited, path)
        return _Claim.NAMED_BY_EDIT if is_named or is_linked else _Claim.NONE
    if step is None:
        return _Claim.RAN if span.exact else _Claim.NONE
    if step.cannot_write:
        return _Claim.NONE
    if not step.aims_at(path) and not step.can_write(path):
        return _Claim.UNLIKELY
    if not step.mentions(path) and _is_in_another_worktree(step, path):
        return _Claim.UNLIKELY
    if span.exact:
        return _Claim.NAMED if step.mentions(path) else _Claim.RAN
    is_named = step.mentions(path) if step.event.kind is Kind.TOOL else step.aims_at(path)
    return _Claim.NAMED_NEAR if is_named else _Claim.RAN_NEAR


def _is_in_another_worktree(step: Call, path: str) -> bool:
    """A worktree inside the workspace is often another agent's, unless the step went there."""
    root = step.workspace.root
    for folder in folders_above(path):
        top = os.path.join(root, folder[:-1])
        if is_work_tree(top) and project_of(top) == project_of(root):
            return not step.goes_into(folder[:-1])
    return False


def _starts_early(alignment: Alignment, span: Span) -> bool:
    """Whether it starts at an earlier step's checkpoint, so the person may have edited since."""
    opening = alignment.checkpoints[span.first]
    if span.step is None or opening.kind not in ("before", "after"):
        return False
    is_own = alignment.step_at(opening) is span.step
    return not is_own and (span.step.start or 0) - opening.time > _UNATTENDED_SECONDS


def _behind_link(root: str, edited: Collection[str], path: str) -> bool:
    """An edit of a link changes the file that it points to."""
    return any(
        os.path.realpath(os.path.join(root, link)) == os.path.join(root, path) for link in edited
    )


def _approximate(alignment: Alignment, move: Move, spans: list[Span]) -> Move:
    first = spans[0]
    last = spans[-1]
    move = replace(move, grade="approximate")
    if move.unnamed and any(span.background for span in spans):
        return replace(move, doubt="it changed while a background command ran")
    if move.unnamed and all(span.step and span.step.event.kind is Kind.TOOL for span in spans):
        return replace(move, doubt="it changed around the call of an MCP tool")
    is_close = first.near_start and last.near_end and not _starts_early(alignment, first)
    if move.unnamed and not is_close:
        return replace(move, doubt="no checkpoint is close enough to tell who changed it")
    if move.unnamed:
        return move
    if not last.near_end and move.after and last.step:
        move = replace(move, after=Unknown(""), time=last.step.end or 0)
    if alignment.checkpoints[first.first].time < alignment.session.started - _STALE_SECONDS:
        return replace(move, grade="partial", remark="from a checkpoint long before the session")
    return move
