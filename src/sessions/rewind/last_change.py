"""Finds the step that a rewind with no option takes back."""

from sessions.errors import SessionsError
from sessions.rewind.alignment import Alignment
from sessions.rewind.attribution import moves_in
from sessions.rewind.build_plan import EVERYTHING, Scope
from sessions.rewind.steps import plan_before, taken_back_in


def last_change(alignment: Alignment, scope: Scope = EVERYTHING) -> int:
    """The last step that changed files and is not yet rewound. Parallel calls count as one.

    If there is none, the first step that may have done damage which is not saved.
    """
    alignments = [alignment, *alignment.others]
    scopes = {other: scope.moved(alignment.store.root, other.store.root) for other in alignments}
    taken = {call for other in alignments for call, _ in taken_back_in(other.store)}
    found = [_last_change_in(other, moved, taken) for other, moved in scopes.items() if moved]
    if any(found):
        return max(found)
    writing = (
        call for call in alignment.all_steps if call.may_write and call.event.key not in taken
    )
    first = min((call.top.step for call in writing if call.top.step), default=0)
    if first and plan_before(alignment, first, scope).has_remarks:
        return first
    raise SessionsError("No step of this session changed files that are still to be taken back.")


def _last_change_in(alignment: Alignment, scope: Scope, taken: set[str]) -> int:
    commits = [*(checkpoint.commit for checkpoint in alignment.checkpoints), "now"]
    eventful = [span for span in alignment.spans if commits[span.first] != commits[span.last]]
    for call in sorted(alignment.steps, key=lambda call: call.top.step, reverse=True):
        if call.event.key in taken or not call.top.step:
            continue
        own = [span for span in eventful if span.step is call]
        parallel = [
            span
            for span in eventful
            if span.step and span.step.top.step >= call.top.step and any(map(span.overlaps, own))
        ]
        moves = [move for move in moves_in(alignment, parallel) if call.event.key in move.calls]
        paths = [move.path for move in moves if not move.doubt]
        if call not in alignment.covered:
            paths += [path for path, change in call.targets.items() if change.certain]
        if any(map(scope.covers, paths)):
            return call.top.step
    return 0
