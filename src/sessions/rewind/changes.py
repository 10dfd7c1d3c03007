"""What some steps changed in each work tree, from the best source that there is."""

from collections.abc import Iterator
from dataclasses import replace

from sessions.checkpoints import objects
from sessions.checkpoints.model import Version
from sessions.model.events import Kind
from sessions.projects import under
from sessions.rewind.alignment import Alignment, Span
from sessions.rewind.attribution import moves_in
from sessions.rewind.calls import Call
from sessions.rewind.from_logs import logged_moves
from sessions.rewind.model import GRADES
from sessions.rewind.reverse import Move


def moves_of(alignment: Alignment, steps: list[Call], spans: list[Span]) -> list[Move]:
    """Oldest first. The caller holds the lock."""
    saved = by_path(moves_in(alignment, spans))
    logged = by_path(
        logged_moves(alignment, [step for step in steps if step not in alignment.covered])
    )
    watched = _watched(alignment, spans)
    moves = [
        move
        for path in saved | logged
        for move in _best(saved.get(path, []), logged.get(path, []), watched)
    ]
    return sorted(moves, key=lambda move: move.time)


def by_path(moves: list[Move]) -> dict[str, list[Move]]:
    chains: dict[str, list[Move]] = {}
    for move in moves:
        chains.setdefault(move.path, []).append(move)
    return chains


def hand_inwards(moves_by_tree: dict[Alignment, list[Move]]) -> None:
    """Give each nested work tree the moves that an outer store saw of its files.

    One file's changes can only be reversed in order if they are all in one list.
    """
    outermost_first = sorted(moves_by_tree, key=lambda alignment: len(alignment.store.root))
    for place, outer in enumerate(outermost_first):
        for inner in outermost_first[place + 1 :]:
            folder = under(outer.store.root, inner.store.root)
            if folder is None:
                continue
            theirs = [
                move
                for move in moves_by_tree[outer]
                if move.path.startswith(f"{folder}/") and move.path != f"{folder}/"
                if not move.cloned
            ]
            handed = set(theirs)
            moves_by_tree[outer] = [move for move in moves_by_tree[outer] if move not in handed]
            _copy_blobs(outer, inner, theirs)
            renamed = [
                replace(move, path=move.path.removeprefix(f"{folder}/"), origin="")
                for move in theirs
            ]
            moves_by_tree[inner] = _merged(moves_by_tree[inner], renamed)


def _copy_blobs(source: Alignment, target: Alignment, moves: list[Move]) -> None:
    sides = (side for move in moves for side in (move.before, move.after))
    blobs = {side.blob for side in sides if isinstance(side, Version)}
    objects.write_all(target.store, list(objects.read_all(source.store, blobs)))


def _merged(own: list[Move], handed: list[Move]) -> list[Move]:
    """Where both stores saw a call change a file, the better account of it stands."""

    def best_grades(moves: list[Move]) -> dict[tuple[str, tuple[str, ...]], int]:
        return {(move.path, move.calls): GRADES.index(move.grade) for move in moves}

    own_grades = best_grades(own)
    handed_grades = best_grades(handed)
    better = {
        key for key, grade in handed_grades.items() if grade < own_grades.get(key, len(GRADES))
    }
    moves = [move for move in own if (move.path, move.calls) not in better]
    moves += [move for move in handed if (move.path, move.calls) in better]
    return sorted(moves, key=lambda move: move.time)


def _watched(alignment: Alignment, spans: list[Span]) -> set[str]:
    """The commands that close checkpoints show alone: a file that those show unchanged is."""
    others = set(alignment.spans).difference(spans)
    shared = {place for span in others for place in range(span.first, span.last)}
    close = (span for span in spans if alignment.shows(span))
    alone = (span for span in close if shared.isdisjoint(range(span.first, span.last)))
    return {span.call for span in alone if span.step and span.step.event.kind is Kind.COMMAND}


def _best(saved: list[Move], logged: list[Move], watched: set[str]) -> Iterator[Move]:
    """A confirmed replay beats a checkpoint that no hook took, and that beats a guess."""
    if logged and all(move.grade != "partial" for move in logged):
        yield from (move for move in saved if move.grade == "exact")
        yield from logged
    else:
        seen = watched | {call for move in saved if not move.doubt for call in move.calls}
        yield from saved
        yield from (move for move in logged if move.calls[0] not in seen)
