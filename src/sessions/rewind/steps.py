"""Rewinds of a session's steps: plan one, carry it out, and note it in the timeline."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from sessions.checkpoints import journal, objects, snapshot
from sessions.checkpoints.journal import RewindRecord
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.model import summary
from sessions.model.events import Event, FileChange, Kind, Rewound
from sessions.model.session import Session
from sessions.model.text import counted, one_line
from sessions.projects import contains, project_of
from sessions.repository import Head
from sessions.rewind import apply, build_plan
from sessions.rewind.alignment import Alignment, Span
from sessions.rewind.attribution import moves_in
from sessions.rewind.build_plan import EVERYTHING, Scope
from sessions.rewind.calls import Call
from sessions.rewind.cautions import STILL_RUNNING
from sessions.rewind.from_logs import logged_moves
from sessions.rewind.model import Plan, RewindResult
from sessions.rewind.reverse import Move
from sessions.running.find import is_running
from sessions.store import writer
from sessions.store.history import History


def plan_before(trail: Alignment, step: int, scope: Scope = EVERYTHING) -> Plan:
    """Take back what the session and its subagents changed from `step` on."""
    event = event_at(trail, step)
    since = event.time or min(
        (each.start for each in trail.steps if each.top.step >= step and each.start), default=0
    )

    def chosen(each: Call) -> bool:
        return each.top.step >= step or (
            each.event is not each.top and (each.start or 0) >= (since or math.inf)
        )

    unlogged = [
        span
        for span in trail.spans
        if span.ours and not span.step and trail.checkpoints[span.first].time >= (since or math.inf)
    ]
    return _plan(trail, f"Rewind to before step {step}", step, chosen, unlogged, scope)


def plan_only(trail: Alignment, step: int, scope: Scope = EVERYTHING) -> Plan:
    """Take back one step, and keep what came after."""
    if event_at(trail, step).kind is Kind.REWIND:
        raise SessionsError(f"Step {step} is a rewind. `sessions undo` takes that back.")
    return _plan(trail, f"Rewind step {step}", step, lambda each: each.top.step == step, [], scope)


def plan_checkpoint(
    history: History,
    store: Store,
    target: Checkpoint,
    scope: Scope = EVERYTHING,
    session: Session | None = None,
) -> Plan:
    """Restore the whole tree. It goes in the timeline of `session`, else of the last one that worked here."""
    plan = build_plan.plan_to(store, target, scope)
    session = session or _last_at_work(history, store, target)
    if session is None:
        return plan
    trail = _trail_in(history, store, session)
    if trail is None:
        return replace(plan, session=session)
    later = [
        span
        for span in trail.spans
        if span.ours and trail.checkpoints[span.first].time >= target.time
    ]
    calls: dict[str, list[Move]] = {}
    for move in moves_in(trail, later):
        calls.setdefault(move.path, []).append(move)
    entries = [
        replace(
            entry,
            calls=tuple(call for move in calls.get(entry.path, ()) for call in move.calls),
            steps=tuple(key for move in calls.get(entry.path, ()) for key in move.steps),
        )
        for entry in plan.entries
    ]
    warnings = list(dict.fromkeys([*_about_liveness(trail), *plan.warnings]))
    return replace(plan, session=session, entries=entries, warnings=warnings)


def last_change(trail: Alignment, scope: Scope = EVERYTHING) -> int:
    """The last step that changed files, and that no rewind has taken back."""
    taken = {
        call
        for record in journal.standing(trail.store)
        for each in record.operations
        for call in each.calls
    }
    commits = [*(checkpoint.commit for checkpoint in trail.checkpoints), "now"]
    eventful = [span for span in trail.spans if commits[span.first] != commits[span.last]]
    for step in sorted(trail.steps, key=lambda each: each.top.step, reverse=True):
        if step.event.key in taken or not step.top.step:
            continue
        moves = moves_in(trail, [span for span in eventful if span.step is step])
        paths = [move.path for move in moves if not move.doubt]
        if step not in trail.covered:
            paths += [path for path, change in step.targets.items() if change.certain]
        if any(map(scope.covers, paths)):
            return step.top.step
    raise SessionsError("No step of this session changed files that are still to be taken back.")


def event_at(trail: Alignment, step: int) -> Event:
    if event := trail.history.event(trail.session.number, step):
        return event
    raise trail.session.no_such_step(step)


def carry_out(history: History, plan: Plan) -> RewindResult:
    """Apply a plan of any kind, an undo included."""
    with plan.store.locked():
        return _noted(history, plan.store, apply.apply(plan))


def finish(history: History, store: Store, record: RewindRecord) -> RewindResult:
    """Complete what `journal.unfinished` found."""
    with store.locked():
        return _noted(history, store, apply.finish(store, record))


def moves_of(trail: Alignment, steps: list[Call], spans: list[Span]) -> list[Move]:
    """What these steps changed, oldest first, each from the best source that there is. The caller holds the lock."""
    by_path: dict[str, tuple[list[Move], list[Move]]] = {}
    for move in moves_in(trail, spans):
        by_path.setdefault(move.path, ([], []))[0].append(move)
    for move in logged_moves(trail, [step for step in steps if step not in trail.covered]):
        by_path.setdefault(move.path, ([], []))[1].append(move)
    watched = _watched(trail, spans)
    return sorted(
        (move for pair in by_path.values() for move in _best(*pair, watched)),
        key=lambda move: move.time,
    )


def _watched(trail: Alignment, spans: list[Span]) -> set[str]:
    """The commands that close checkpoints show alone. If those show no change to a file, there was none."""
    others = set(trail.spans).difference(spans)
    shared = {place for span in others for place in range(span.first, span.last)}
    close = (span for span in spans if span.near_start and span.near_end)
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


def _plan(
    trail: Alignment,
    title: str,
    step: int,
    chosen: Callable[[Call], bool],
    unlogged: list[Span],
    scope: Scope,
) -> Plan:
    store = trail.store
    steps = list(filter(chosen, trail.steps))
    spans = [span for span in trail.spans if span.step and chosen(span.step)] + unlogged
    with store.locked():
        build_plan.refuse_if_unfinished(store)
        standing = (each for record in journal.standing(store) for each in record.operations)
        taken = {(call, each.path) for each in standing for call in each.calls}
        moves = [
            replace(move, taken_back=all((call, move.path) in taken for call in move.calls))
            for move in moves_of(trail, steps, spans)
        ]
        entries, now = build_plan.reversed_entries(store, moves, scope)
    seen = {span.step for span in spans if span.near_start and span.near_end}
    unseen = [
        each
        for each in steps
        if each not in seen and each.event.kind is Kind.COMMAND and each.may_write
    ]
    commands = [(each.top.step, one_line(each.event.text)) for each in unseen]
    plan = Plan(store, title, entries, _about_liveness(trail), commands, False, trail.session, step)
    event = event_at(trail, step)
    subject = f"{summary.glyph(event)} {summary.headline(event, 100, trail.session.cwd)}"
    plan = replace(plan, any_size=scope.any_size, subject=subject)
    if not spans:
        return build_plan.checked(plan, now, None, Head(trail.session.commit, trail.session.branch))
    origin = trail.checkpoints[min(span.first for span in spans)]
    then = objects.state(store, origin.commit).manifest
    return build_plan.checked(plan, now, then, Head(origin.head, origin.branch, origin.operation))


def _about_liveness(trail: Alignment) -> list[str]:
    return [STILL_RUNNING] if is_running(trail.session) else []


def _last_at_work(history: History, store: Store, target: Checkpoint) -> Session | None:
    here = history.sessions(project=project_of(store.root), limit=20)
    return next(
        (each for each in here if each.updated >= target.time and contains(store.root, each.cwd)),
        None,
    ) or (history.find(target.session) if target.session else None)


def _trail_in(history: History, store: Store, session: Session) -> Alignment | None:
    try:
        trail = Alignment(
            history, session, session.cwd if contains(store.root, session.cwd) else store.root
        )
    except SessionsError:
        return None
    return trail if trail.store.root == store.root else None


def _same_as_after(trail: Alignment, tree: str) -> str:
    """The key of the session's last command or edit that left just these files."""
    alike = (
        each for each in reversed(trail.checkpoints) if each.kind == "after" and each.tree == tree
    )
    own = (step.event for step in map(trail.step_at, alike) if step and step.event is step.top)
    return next((event.key for event in own if event.kind in (Kind.COMMAND, Kind.EDIT)), "")


def _noted(history: History, store: Store, outcome: RewindResult) -> RewindResult:
    if not outcome.safety:
        return outcome
    record = journal.load(store, outcome.id)
    rewind = journal.load(store, record.undoes) if record.undoes else record
    session = history.find(rewind.session, rewind.agent) if rewind.session else None
    try:
        tree = snapshot.take(store, "rewound", session=rewind.session, message=record.title)[0].tree
    except (SessionsError, OSError):  # The files are changed by now, and that must still be told.
        tree = ""
    if session and (record.operations or record.undoes):
        writer.add_event(history, session, _event(history, store, session, record, tree))
    return outcome


def _event(
    history: History, store: Store, session: Session, record: RewindRecord, tree: str
) -> Event:
    """It names paths and holds no content, since events are exported and handed off."""
    trail = _trail_in(history, store, session)
    same = _same_as_after(trail, tree) if trail else ""
    keys = dict.fromkeys(key for each in record.operations for key in each.steps if key)
    changes = [
        FileChange(
            f"{store.root}/{each.path}",
            "update" if each.old and each.new else "add" if each.new else "delete",
        )
        for each in record.operations
    ]
    rewound = Rewound(list(keys), f"rewind-{record.undoes}" if record.undoes else "", same)
    text = f"{record.title}: {counted(len(record.operations), 'file')}"
    return Event(record.key, Kind.REWIND, text, time=time.time(), changes=changes, rewound=rewound)
