"""Plans the rewind of a session's steps, in every work tree that they changed."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from sessions.checkpoints import journal, objects
from sessions.checkpoints.model import Checkpoint, Manifest
from sessions.checkpoints.store import RefusedError, Store
from sessions.errors import SessionsError
from sessions.model import summary
from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.projects import contains, project_of, under
from sessions.repository import Head
from sessions.rewind import build_plan, cautions, unsaved
from sessions.rewind.alignment import Alignment, Span, alignment_in
from sessions.rewind.attribution import moves_in
from sessions.rewind.bounds import is_file_tool
from sessions.rewind.build_plan import EVERYTHING, Scope
from sessions.rewind.calls import Call
from sessions.rewind.changes import by_path, hand_inwards, moves_of
from sessions.rewind.later_sessions import about_later_sessions
from sessions.rewind.model import FilePlan, Plan
from sessions.rewind.only_copies import spare_older_files, spare_only_copies
from sessions.rewind.reverse import Move
from sessions.rewind.together import keep_together
from sessions.store.history import History


@dataclass(frozen=True)
class _Request:
    title: str
    step: int
    is_chosen: Callable[[Call], bool]
    scope: Scope
    unlogged_since: float = math.inf  # Calls that only hooks know of are taken back from then on.

    def steps(self, trail: Alignment) -> list[Call]:
        return [call for call in trail.steps if self._is_taken_from(trail, call)]

    def spans(self, trail: Alignment) -> list[Span]:
        def is_unlogged(span: Span) -> bool:
            return span.ours and trail.checkpoints[span.first].time >= self.unlogged_since

        return [
            span
            for span in trail.spans
            if (self._is_taken_from(trail, span.step) if span.step else is_unlogged(span))
        ]

    def involves(self, trail: Alignment) -> bool:
        return bool(self.spans(trail)) or any(call.may_write for call in self.steps(trail))

    def _is_taken_from(self, trail: Alignment, call: Call) -> bool:
        return self.is_chosen(call) and not trail.is_saved_outside(call)


def plan_before(trail: Alignment, step: int, scope: Scope = EVERYTHING) -> Plan:
    """Take back what the session and its subagents changed from `step` on."""
    starts = (call.start for call in trail.all_steps if call.top.step >= step and call.start)
    since = event_at(trail, step).time or min(starts, default=math.inf)

    def is_chosen(call: Call) -> bool:
        is_delegated = call.event is not call.top
        return call.top.step >= step or (is_delegated and (call.start or 0) >= since)

    return _plan(trail, _Request(f"Rewind to before step {step}", step, is_chosen, scope, since))


def plan_only(trail: Alignment, step: int, scope: Scope = EVERYTHING) -> Plan:
    """Take back one step, and keep what came after."""
    if event_at(trail, step).kind is Kind.REWIND:
        raise SessionsError(f"Step {step} is a rewind. `sessions undo` takes that back.")
    request = _Request(f"Rewind step {step}", step, lambda call: call.top.step == step, scope)
    return _plan(trail, request)


def plan_checkpoint(
    history: History,
    store: Store,
    target: Checkpoint,
    scope: Scope = EVERYTHING,
    session: Session | None = None,
) -> Plan:
    """Restore the whole tree. It goes in the timeline of `session`, else of the last one here."""
    plan = build_plan.plan_to(store, target, scope)
    session = session or _last_at_work(history, store, target)
    trail = alignment_in(history, session, store) if session else None
    entries = plan.entries
    moves: list[Move] = []
    warnings = plan.warnings
    if trail:
        later = [span for span in trail.spans if trail.checkpoints[span.first].time >= target.time]
        later = [span for span in later if span.ours]
        moves = moves_in(trail, later)
        steps = list(dict.fromkeys(span.step for span in later if span.step))
        entries = spare_only_copies(trail, steps, moves, entries)
        warnings = list(dict.fromkeys([*cautions.about_liveness(trail.session), *warnings]))
    chains = by_path(moves)
    unexplained = {entry.path for entry in entries if not scope.names(entry.path)} - chains.keys()
    entries = spare_older_files(store.root, target.started, entries, unexplained)
    entries = [_with_calls(entry, chains.get(entry.path, [])) for entry in entries]
    return replace(plan, session=session, entries=entries, warnings=warnings)


def last_change(trail: Alignment, scope: Scope = EVERYTHING) -> int:
    """The last step that changed files and is not yet rewound. Parallel calls count as one.

    If there is none, the first step that may have done damage which is not saved.
    """
    trails = [trail, *trail.others]
    scopes = {other: scope.moved(trail.store.root, other.store.root) for other in trails}
    taken = {call for other in trails for call, _ in _taken_back(other.store)}
    found = [_last_change_in(other, moved, taken) for other, moved in scopes.items() if moved]
    if any(found):
        return max(found)
    writing = (call for call in trail.all_steps if call.may_write and call.event.key not in taken)
    first = min((call.top.step for call in writing if call.top.step), default=0)
    if first and plan_before(trail, first, scope).has_remarks:
        return first
    raise SessionsError("No step of this session changed files that are still to be taken back.")


def event_at(trail: Alignment, step: int) -> Event:
    if event := trail.history.event(trail.session.number, step):
        return event
    raise trail.session.no_such_step(step)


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


def _taken_back(store: Store) -> set[tuple[str, str]]:
    """Each call and path that a standing rewind has reversed."""
    operations = (
        operation for record in journal.standing(store) for operation in record.operations
    )
    return {(call, operation.path) for operation in operations for call in operation.calls}


def _plan(main: Alignment, request: _Request) -> Plan:
    involved = list(filter(request.involves, main.others))
    with ExitStack() as locks:
        moves = {}
        for trail in sorted([main, *involved], key=lambda trail: trail.store.root):
            try:
                locks.enter_context(trail.store.locked())
            except RefusedError:
                if trail is main:
                    raise
                continue
            build_plan.refuse_if_unfinished(trail.store)
            moves[trail] = moves_of(trail, request.steps(trail), request.spans(trail))
        hand_inwards(moves)
        plan = _part(main, moves.pop(main), request, request.scope)
        others = []
        for trail, own in moves.items():
            scope = request.scope.moved(main.store.root, trail.store.root)
            if scope and (own or request.spans(trail)):
                others.append(_part(trail, own, request, scope))
    plan = replace(plan, others=[part for part in others if part.entries])
    return _with_remarks(plan, main, request)


def _part(trail: Alignment, moves: list[Move], request: _Request, scope: Scope) -> Plan:
    """The plan for one work tree. The caller holds the lock."""
    store = trail.store
    steps = list(filter(request.is_chosen, trail.steps))
    taken = _taken_back(store)
    moves = [
        replace(move, taken_back=all((call, move.path) in taken for call in move.calls))
        for move in moves
    ]
    entries, now = build_plan.reversed_entries(store, moves, scope)
    entries = spare_only_copies(trail, steps, moves, entries)
    entries = keep_together(store, entries, now)
    damage = _unsaved_damage(trail, request, moves, now.state.manifest)
    entries += [entry for entry in damage if scope.covers(entry.path.rstrip("/"))]
    plan = Plan(
        store,
        request.title,
        entries,
        session=trail.session,
        step=request.step,
        any_size=scope.any_size,
    )
    then = None
    head = Head() if trail.workspace.origin else Head(trail.session.commit, trail.session.branch)
    if spans := request.spans(trail):
        origin = trail.checkpoints[min(span.first for span in spans)]
        then = objects.state(store, origin.commit).manifest
        head = Head(origin.head, origin.branch, origin.operation)
    return build_plan.checked(plan, now.state.manifest, then, head)


def _unsaved_damage(
    trail: Alignment, request: _Request, moves: list[Move], now: Manifest
) -> list[FilePlan]:
    """An edit changes only what it names, and that is among the moves."""
    steps = (step for step in trail.steps if request.is_chosen(step) and not step.idle)
    runs = [step for step in steps if step.may_write and step.event.kind is not Kind.EDIT]
    nested = (
        under(trail.store.root, other.store.root)
        for other in filter(request.involves, trail.others)
    )
    listed = {move.path for move in moves} | {f"{folder}/" for folder in nested if folder}
    return unsaved.changed_since(
        trail.store.root,
        min((step.start for step in runs if step.start), default=math.inf),
        now,
        listed,
        could_be=lambda path: any(
            step.can_write(path) and _was_unsaved(trail, step, path) for step in runs
        ),
        listed_explain_folders=all(is_file_tool(run) for step in runs for run in step.effects.runs),
    )


def _was_unsaved(trail: Alignment, step: Call, path: str) -> bool:
    """A step can also make a file or folder that is too large, or ignored."""
    return trail.lacked(step, path) or trail.lacked(step, path, "after")


def _with_remarks(plan: Plan, main: Alignment, request: _Request) -> Plan:
    """Adds what holds for the session as a whole."""
    steps = [call for call in main.all_steps if request.is_chosen(call)]
    shown = {span.call for trail in main.trees for span in trail.spans if trail.shows(span)}
    detached = {span.call for trail in main.trees for span in trail.spans if span.background}
    commands = [
        (call.top.step, one_line(call.label))
        for call in steps
        if call.may_write and call.event.kind is not Kind.EDIT and not call.idle
        if call.event.key not in shown - detached
    ]
    warnings = [
        *cautions.about_liveness(main.session),
        *cautions.about_gaps(main, steps),
        *cautions.about_background(main, request.step, detached),
        *(warning for part in plan.parts for warning in part.warnings),
        *about_later_sessions(main, plan),
    ]
    outside = [] if request.scope.paths else unsaved.out_of_reach(main, steps)
    event = event_at(main, request.step)
    return replace(
        plan,
        entries=plan.entries + outside,
        commands=commands,
        warnings=list(dict.fromkeys(warnings)),
        other_branch=any(part.other_branch for part in plan.parts),
        subject=f"{summary.glyph(event)} {summary.headline(event, 100, main.session.cwd)}",
    )


def _with_calls(entry: FilePlan, moves: list[Move]) -> FilePlan:
    calls = tuple(call for move in moves for call in move.calls)
    steps = tuple(key for move in moves for key in move.steps)
    return replace(entry, calls=calls, steps=steps)


def _last_at_work(history: History, store: Store, target: Checkpoint) -> Session | None:
    for session in history.sessions(project=project_of(store.root), limit=20):
        if session.updated >= target.time and contains(store.root, session.cwd):
            return session
    return history.find(target.session) if target.session else None
