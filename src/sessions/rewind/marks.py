"""What a view of a session's timeline needs to know about its checkpoints."""

from typing import NamedTuple

from sessions.checkpoints import catalog
from sessions.checkpoints.diffs import Changed
from sessions.checkpoints.model import Checkpoint, Unknown
from sessions.checkpoints.store import Store
from sessions.repository import Commit
from sessions.rewind.alignment import Alignment
from sessions.rewind.calls import Call
from sessions.rewind.changes import moves_of
from sessions.rewind.model import Grade, worst
from sessions.rewind.steps import event_at

_COMMIT_GRACE_SECONDS = 600


class Mark(NamedTuple):
    # A hook's checkpoint is at its own step, and any other at the last that had begun, or 0.
    step: int
    checkpoint: Checkpoint
    changed: bool  # Its files differ from those of the checkpoint before it.


class StepDiff(NamedTuple):
    changes: list[Changed]  # `diffs.hunks(store, *change)` gives the text of each.
    grade: Grade
    store: Store  # Of the work tree in which the step ran.


def marks(alignment: Alignment) -> list[Mark]:
    """The session's checkpoints and gaps, and the manual ones from while it ran, oldest first."""
    found = (mark for tree in alignment.trees for mark in _marks_in(tree))
    return sorted(found, key=lambda mark: mark.checkpoint.time)


def _marks_in(alignment: Alignment) -> list[Mark]:
    session = alignment.session
    found = []
    tree = ""
    for checkpoint in catalog.with_gaps(alignment.store):
        step = alignment.step_at(checkpoint) if checkpoint.kind in ("before", "after") else None
        manual = checkpoint.kind == "manual" and session.started <= checkpoint.time <= _closing(
            alignment
        )
        if step or manual or checkpoint.session in alignment.own_ids:
            place = step.top.step if step else _step_by(alignment, checkpoint.time)
            found.append(Mark(place, checkpoint, bool(tree) and checkpoint.tree not in (tree, "")))
        tree = checkpoint.tree or tree
    return found


def user_commits(alignment: Alignment) -> list[tuple[int, Commit]]:
    """Commits made meanwhile by none of the session's commands, each with the step before it."""
    commits = alignment.workspace.repository.commits(alignment.session.started, _closing(alignment))
    writing = (
        step
        for step in alignment.all_steps
        if commits and "git" in step.event.text and step.may_write
    )
    busy = [(int(step.start), step.end or step.start) for step in writing if step.start]
    own = (
        commit for commit in commits if not any(start <= commit.time <= end for start, end in busy)
    )
    return [
        (_step_by(alignment, commit.time + 1), commit)
        for commit in own
        if commit.id != alignment.session.commit
    ]


def step_diff(alignment: Alignment, step: int) -> StepDiff:
    """What a step really changed, by shell too. For one that began a subagent, what that did."""
    event_at(alignment, step)
    diffs = [_step_diff(tree, step) for tree in alignment.trees if _calls_at(tree, step)]
    nothing = StepDiff([], "exact", alignment.store)
    return max(diffs, key=lambda diff: len(diff.changes), default=nothing)


def _calls_at(alignment: Alignment, step: int) -> list[Call]:
    return [call for call in alignment.steps if call.top.step == step]


def _step_diff(alignment: Alignment, step: int) -> StepDiff:
    steps = _calls_at(alignment, step)
    with alignment.store.locked():
        moves = moves_of(alignment, steps, [span for span in alignment.spans if span.step in steps])
    changes: dict[str, Changed] = {}
    for move in moves:
        before = changes[move.path].old if move.path in changes else move.before
        after = (
            Unknown("no checkpoint follows the step") if move.after == Unknown("") else move.after
        )
        changes[move.path] = Changed(move.path, before, after)
    differing = sorted(
        (change for change in changes.values() if change.old != change.new),
        key=lambda change: change.path,
    )
    blind = any(call not in alignment.covered and call.may_write for call in steps) and not moves
    grade = worst("partial" if blind else "exact", *(move.grade for move in moves))
    return StepDiff(differing, grade, alignment.store)


def _closing(alignment: Alignment) -> float:
    return alignment.session.updated + _COMMIT_GRACE_SECONDS


def _step_by(alignment: Alignment, moment: float) -> int:
    """A search by halves that reads only a few events. One without a time counts as begun."""
    low = 0
    high = alignment.session.steps
    while low < high:
        middle = (low + high + 1) // 2
        event = alignment.history.event(alignment.session.number, middle)
        low, high = (
            (middle, high) if not event or (event.time or 0) <= moment else (low, middle - 1)
        )
    return low
