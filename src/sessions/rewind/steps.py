"""Plans the rewind of a session's steps, in every work tree that they changed."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from sessions.checkpoints import journal, objects
from sessions.checkpoints.model import Manifest
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.model import summary
from sessions.model.events import Event, Kind
from sessions.model.text import one_line
from sessions.projects import under
from sessions.repository import Head
from sessions.rewind import build_plan, cautions, unsaved
from sessions.rewind.alignment import Alignment, Span
from sessions.rewind.bounds import is_file_tool
from sessions.rewind.build_plan import EVERYTHING, Scope
from sessions.rewind.calls import Call
from sessions.rewind.changes import hand_inwards, moves_of
from sessions.rewind.later_sessions import about_later_sessions
from sessions.rewind.model import FilePlan, Plan
from sessions.rewind.only_copies import spare_only_copies
from sessions.rewind.reverse import Move
from sessions.rewind.together import keep_together


@dataclass(frozen=True)
class _RewindRequest:
    title: str
    step: int
    is_chosen: Callable[[Call], bool]
    scope: Scope
    unlogged_since: float = math.inf  # Calls that only hooks know of are taken back from then on.

    def steps(self, alignment: Alignment) -> list[Call]:
        return [call for call in alignment.steps if self._is_taken_from(alignment, call)]

    def spans(self, alignment: Alignment) -> list[Span]:
        def is_unlogged(span: Span) -> bool:
            return span.ours and alignment.checkpoints[span.first].time >= self.unlogged_since

        return [
            span
            for span in alignment.spans
            if (self._is_taken_from(alignment, span.step) if span.step else is_unlogged(span))
        ]

    def involves(self, alignment: Alignment) -> bool:
        return bool(self.spans(alignment)) or any(call.may_write for call in self.steps(alignment))

    def _is_taken_from(self, alignment: Alignment, call: Call) -> bool:
        return self.is_chosen(call) and not alignment.is_saved_outside(call)


def plan_before(alignment: Alignment, step: int, scope: Scope = EVERYTHING) -> Plan:
    """Take back what the session and its subagents changed from `step` on."""
    starts = (call.start for call in alignment.all_steps if call.top.step >= step and call.start)
    since = event_at(alignment, step).time or min(starts, default=math.inf)

    def is_chosen(call: Call) -> bool:
        is_delegated = call.event is not call.top
        return call.top.step >= step or (is_delegated and (call.start or 0) >= since)

    return _plan(
        alignment,
        _RewindRequest(
            title=f"Rewind to before step {step}",
            step=step,
            is_chosen=is_chosen,
            scope=scope,
            unlogged_since=since,
        ),
    )


def plan_only(alignment: Alignment, step: int, scope: Scope = EVERYTHING) -> Plan:
    """Take back one step, and keep what came after."""
    if event_at(alignment, step).kind is Kind.REWIND:
        raise SessionsError(f"Step {step} is a rewind. `sessions undo` takes that back.")
    request = _RewindRequest(f"Rewind step {step}", step, lambda call: call.top.step == step, scope)
    return _plan(alignment, request)


def event_at(alignment: Alignment, step: int) -> Event:
    if event := alignment.history.event(alignment.session.number, step):
        return event
    raise alignment.session.no_such_step(step)


def taken_back_in(store: Store) -> set[tuple[str, str]]:
    """Each call and path that a standing rewind has reversed."""
    operations = (
        operation for record in journal.standing(store) for operation in record.operations
    )
    return {(call, operation.path) for operation in operations for call in operation.calls}


def _plan(main: Alignment, request: _RewindRequest) -> Plan:
    alignments = [main, *filter(request.involves, main.others)]
    refusals = {alignment: alignment.store.refusal() for alignment in alignments}
    saved = [alignment for alignment in alignments if not refusals[alignment]]
    parts = []
    with ExitStack() as locks:
        moves = {}
        for alignment in sorted(saved, key=lambda alignment: alignment.store.root):
            locks.enter_context(alignment.store.locked())
            build_plan.refuse_if_unfinished(alignment.store)
            moves[alignment] = moves_of(
                alignment, request.steps(alignment), request.spans(alignment)
            )
        hand_inwards(moves)
        for alignment in alignments:
            scope = request.scope.moved(main.store.root, alignment.store.root)
            if alignment is main:
                scope = request.scope
            if scope and refusals[alignment]:
                parts.append(_refused_part(alignment, request, scope))
            elif scope:
                parts.append(_part(alignment, moves[alignment], request, scope))
    plan, *others = parts
    plan = replace(plan, others=[part for part in others if part.entries])
    return _with_remarks(plan, main, request)


def _refused_part(alignment: Alignment, request: _RewindRequest, scope: Scope) -> Plan:
    """A plan that only names the damage, for a folder that gets no checkpoints, such as home."""
    steps = [step for step in request.steps(alignment) if not step.idle]
    paths = {
        path
        for step in steps
        for path, change in step.targets.items()
        if scope.covers(path) and alignment.holds(change.path, step.session.cwd)
    }
    entries = [FilePlan(path, "leave", reason="it was not saved") for path in sorted(paths)]
    return Plan(
        alignment.store,
        request.title,
        entries,
        warnings=[alignment.store.refusal()],
        session=alignment.session,
        step=request.step,
    )


def _part(alignment: Alignment, moves: list[Move], request: _RewindRequest, scope: Scope) -> Plan:
    """The plan for one work tree. The caller holds the lock."""
    store = alignment.store
    steps = list(filter(request.is_chosen, alignment.steps))
    taken = taken_back_in(store)
    moves = [
        replace(move, taken_back=all((call, move.path) in taken for call in move.calls))
        for move in moves
    ]
    entries, now = build_plan.reversed_entries(store, moves, scope)
    entries = spare_only_copies(alignment, steps, moves, entries)
    entries = keep_together(store, entries, now)
    damage = _unsaved_damage(alignment, request, moves, now.state.manifest)
    entries += [entry for entry in damage if scope.covers(entry.path.rstrip("/"))]
    plan = Plan(
        store,
        request.title,
        entries,
        session=alignment.session,
        step=request.step,
        any_size=scope.any_size,
    )
    then = None
    head = (
        Head()
        if alignment.workspace.origin
        else Head(alignment.session.commit, alignment.session.branch)
    )
    if spans := request.spans(alignment):
        origin = alignment.checkpoints[min(span.first for span in spans)]
        then = objects.state(store, origin.commit).manifest
        head = Head(origin.head, origin.branch, origin.operation)
    return build_plan.checked(plan, now.state.manifest, then, head)


def _unsaved_damage(
    alignment: Alignment, request: _RewindRequest, moves: list[Move], now: Manifest
) -> list[FilePlan]:
    steps = (step for step in alignment.steps if request.is_chosen(step) and not step.idle)
    runs = [step for step in steps if step.may_write and step.event.kind is not Kind.EDIT]
    nested = (
        under(alignment.store.root, other.store.root)
        for other in filter(request.involves, alignment.others)
    )
    listed = {move.path for move in moves} | {f"{folder}/" for folder in nested if folder}
    edited = unsaved.too_large_edits(alignment.store.root, request.steps(alignment), listed)
    listed |= {entry.path for entry in edited}
    return edited + unsaved.changed_since(
        alignment.store.root,
        min((step.start for step in runs if step.start), default=math.inf),
        now,
        listed,
        could_be=lambda path: any(
            step.can_write(path) and _was_unsaved(alignment, step, path) for step in runs
        ),
        listed_explain_folders=all(is_file_tool(run) for step in runs for run in step.effects.runs),
    )


def _was_unsaved(alignment: Alignment, step: Call, path: str) -> bool:
    """A step can also make a file or folder that is too large, or ignored."""
    return alignment.lacked(step, path) or alignment.lacked(step, path, "after")


def _with_remarks(plan: Plan, main: Alignment, request: _RewindRequest) -> Plan:
    """Adds what holds for the session as a whole."""
    steps = [call for call in main.all_steps if request.is_chosen(call)]
    shown = {
        span.call for alignment in main.trees for span in alignment.spans if alignment.shows(span)
    }
    detached = {
        span.call for alignment in main.trees for span in alignment.spans if span.background
    }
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
