"""Plans the rewind of a whole tree, with what a session's log adds to the checkpoints."""

from dataclasses import replace

from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.model.session import Session
from sessions.projects import contains, project_of
from sessions.rewind import build_plan, cautions
from sessions.rewind.alignment import alignment_in
from sessions.rewind.attribution import moves_in
from sessions.rewind.build_plan import EVERYTHING, Scope
from sessions.rewind.changes import by_path
from sessions.rewind.model import FilePlan, Plan
from sessions.rewind.only_copies import spare_older_files, spare_only_copies
from sessions.rewind.reverse import Move
from sessions.store.history import History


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
    alignment = alignment_in(history, session, store) if session else None
    entries = plan.entries
    moves: list[Move] = []
    warnings = plan.warnings
    if alignment:
        later = [
            span
            for span in alignment.spans
            if alignment.checkpoints[span.first].time >= target.time
        ]
        later = [span for span in later if span.ours]
        moves = moves_in(alignment, later)
        steps = list(dict.fromkeys(span.step for span in later if span.step))
        entries = spare_only_copies(alignment, steps, moves, entries)
        warnings = list(dict.fromkeys([*cautions.about_liveness(alignment.session), *warnings]))
    chains = by_path(moves)
    unexplained = {entry.path for entry in entries if not scope.names(entry.path)} - chains.keys()
    entries = spare_older_files(store.root, target.started, entries, unexplained)
    entries = [_with_calls(entry, chains.get(entry.path, [])) for entry in entries]
    return replace(plan, session=session, entries=entries, warnings=warnings)


def _with_calls(entry: FilePlan, moves: list[Move]) -> FilePlan:
    calls = tuple(call for move in moves for call in move.calls)
    steps = tuple(key for move in moves for key in move.steps)
    return replace(entry, calls=calls, steps=steps)


def _last_at_work(history: History, store: Store, target: Checkpoint) -> Session | None:
    for session in history.sessions(project=project_of(store.root), limit=20):
        if session.updated >= target.time and contains(store.root, session.cwd):
            return session
    return history.find(target.session) if target.session else None
