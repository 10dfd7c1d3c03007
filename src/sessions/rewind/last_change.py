"""Finds the step that a rewind with no option takes back."""

from sessions.errors import SessionsError
from sessions.rewind.alignment import Alignment
from sessions.rewind.attribution import moves_in
from sessions.rewind.build_plan import EVERYTHING, Scope
from sessions.rewind.steps import plan_before, taken_back_in


def last_change(trail: Alignment, scope: Scope = EVERYTHING) -> int:
    """The last step that changed files and is not yet rewound. Parallel calls count as one.

    If there is none, the first step that may have done damage which is not saved.
    """
    trails = [trail, *trail.others]
    scopes = {other: scope.moved(trail.store.root, other.store.root) for other in trails}
    taken = {call for other in trails for call, _ in taken_back_in(other.store)}
    found = [_last_change_in(other, moved, taken) for other, moved in scopes.items() if moved]
    if any(found):
        return max(found)
    writing = (call for call in trail.all_steps if call.may_write and call.event.key not in taken)
    first = min((call.top.step for call in writing if call.top.step), default=0)
    if first and plan_before(trail, first, scope).has_remarks:
        return first
    raise SessionsError("No step of this session changed files that are still to be taken back.")


def _last_change_in(trail: Alignment, scope: Scope, taken: set[str]) -> int:
    commits = [*(checkpoint.commit for checkpoint in trail.checkpoints), "now"]
    eventful = [span for span in trail.spans if commits[span.first] != commits[span.last]]
    for call in sorted(trail.steps, key=lambda call: call.top.step, reverse=True):
        if call.event.key in taken or not call.top.step:
            continue
        own = [span for span in eventful if span.step is call]
        parallel = [
            span
            for span in eventful
            if span.step and span.step.top.step >= call.top.step and any(map(span.overlaps, own))
        ]
        moves = [move for move in moves_in(trail, parallel) if call.event.key in move.calls]
        paths = [move.path for move in moves if not move.doubt]
        if call not in trail.covered:
            paths += [path for path, change in call.targets.items() if change.certain]
        if any(map(scope.covers, paths)):
            return call.top.step
    return 0
