"""Says what happened between the last files that pass and the first that fail."""

from sessions.bisect.model import Verdict
from sessions.bisect.stages import Stage
from sessions.checkpoints import catalog
from sessions.rewind.alignment import Alignment, Span
from sessions.rewind.attribution import moves_in
from sessions.rewind.changed_files import changes_between
from sessions.rewind.steps import event_at


def culprit(alignment: Alignment, good: Stage, bad: Stage) -> Verdict:
    """What broke the check between two neighbouring stages."""
    changes = changes_between(alignment.store, good.checkpoint, bad.checkpoint)
    running = _running(alignment, good, bad)
    ours = [span for span in running if span.step]
    changed = {change.path for change in changes}
    moves = [move for move in moves_in(alignment, ours) if move.path in changed]
    calls = {call for move in moves for call in move.calls}
    owners = [span for span in ours if span.call in calls]
    steps = _steps_of(owners)
    others = _other_sessions(alignment, running)

    gap = _gap_between(alignment, good, bad)
    if gap is not None and not (owners and all(span.exact for span in owners)):
        reason = f"The break came in a gap {good.label}, where no checkpoint was taken: {gap}"
        return Verdict(cause="gap", reason=reason, suspects=_steps_of(ours), changes=changes)
    is_shared = any(move.doubt for move in moves) or {move.path for move in moves} != changed
    if others and is_shared:
        reason = f"The break came {good.label}, while session {others[0]} was changing files here."
        return Verdict(cause="other-session", reason=reason, suspects=steps, changes=changes)
    if not steps:
        reason = f"The break came between steps, {_between(alignment, good, bad)}. {_whose(bad)}"
        return Verdict(cause="between-steps", reason=reason, changes=changes)
    if len(steps) > 1 or any(move.doubt for move in moves):
        reason = "No checkpoint sets the break apart from other work that went on at that time."
        return Verdict(cause="overlap", reason=reason, suspects=steps, changes=changes)

    reason = f"The command first fails after step {steps[0]}."
    if not all(span.exact for span in owners):
        reason += " No hook held the agent still there, so this is approximate."
    foreign = sorted(changed - {move.path for move in moves})
    if foreign:
        reason += f" Someone else changed {', '.join(foreign)} meanwhile, which may be the cause."
    return Verdict(cause="step", reason=reason, step=event_at(alignment, steps[0]), changes=changes)


def among_skipped(alignment: Alignment, good: Stage, bad: Stage) -> Verdict:
    """The verdict for two stages with only untestable ones between them."""
    places = alignment.checkpoints
    eventful = [
        span
        for span in _running(alignment, good, bad)
        if span.last >= len(places) or places[span.first].tree != places[span.last].tree
    ]
    return Verdict(
        cause="skipped",
        reason=f"It passes {good.label} and fails {bad.label}. "
        "All between was skipped or timed out.",
        suspects=_steps_of(eventful),
        changes=changes_between(alignment.store, good.checkpoint, bad.checkpoint),
    )


def _running(alignment: Alignment, good: Stage, bad: Stage) -> list[Span]:
    return [span for span in alignment.spans if span.first < bad.first and span.last > good.last]


def _steps_of(spans: list[Span]) -> list[int]:
    return sorted({span.step.top.step for span in spans if span.step and span.step.top.step})


def _other_sessions(alignment: Alignment, running: list[Span]) -> list[str]:
    return [alignment.checkpoints[span.first].session for span in running if not span.ours]


def _gap_between(alignment: Alignment, good: Stage, bad: Stage) -> str | None:
    """Why a snapshot failed between the two, if one did."""
    start = alignment.checkpoints[good.last].time
    end = alignment.checkpoints[bad.first].time
    gaps = catalog.gaps(alignment.store)
    return next((gap.message for gap in gaps if start <= gap.time <= end), None)


def _between(alignment: Alignment, good: Stage, bad: Stage) -> str:
    calls = [span for span in alignment.spans if not span.background]
    earlier = _steps_of([span for span in calls if span.first < good.last])
    later = _steps_of([span for span in calls if span.last > bad.first])
    bounds = [f"after step {step}" for step in earlier[-1:]]
    bounds += [f"before step {step}" for step in later[:1]]
    return " and ".join(bounds) or "outside the session's steps"


def _whose(bad: Stage) -> str:
    if bad.checkpoint.kind == "rewound":
        return f'A rewind changed the files: "{bad.checkpoint.message}".'
    return "No step made this change: you, an editor or a program in the background did."
