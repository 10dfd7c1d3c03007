"""Which checkpoint holds the files as they were just before a step, or just after it."""

from sessions.errors import SessionsError
from sessions.model.events import Kind
from sessions.rewind.alignment import Alignment, Span

HOW_TO_GET_CHECKPOINTS = (
    "`sessions hooks install` takes them around every step from now on, "
    "and `sessions watch` does for agents without hooks."
)


def own_spans(alignment: Alignment) -> list[Span]:
    """The session's calls that have a checkpoint close before them, in the order they began."""
    spans = (span for span in alignment.spans if span.ours and span.near_start)
    return sorted(spans, key=lambda span: span.first)


def require_checkpoints(alignment: Alignment) -> list[Span]:
    spans = own_spans(alignment)
    if not spans:
        raise SessionsError(
            f"This session has no checkpoints in {alignment.store.root}, so its files as they were "
            f"at each step are not known. {HOW_TO_GET_CHECKPOINTS}"
        )
    return spans


def first_place(alignment: Alignment) -> int:
    """The place in `alignment.checkpoints` at which the session's work begins."""
    return require_checkpoints(alignment)[0].first


def last_place(alignment: Alignment) -> int:
    """The place at which it ends."""
    last = max(span.last for span in require_checkpoints(alignment))
    return min(last, len(alignment.checkpoints) - 1)


def place_before(alignment: Alignment, step: int) -> int:
    """The place of the checkpoint with all the work before `step`, and none from it on."""
    earlier, later = _around(alignment, step)
    prompts = alignment.history.outline(alignment.session.number).steps(Kind.PROMPT)
    # The next call's checkpoint holds the person's edits too. Those of a later turn are too late.
    if later and not any(step < prompt < _step_of(later) for prompt in prompts):
        return later.first
    if earlier:
        return earlier.last
    if later:
        return later.first
    raise _not_saved(alignment, f"before step {step}")


def place_after(alignment: Alignment, step: int) -> int:
    """The place of the checkpoint with all the work up to `step`, that one included."""
    earlier, later = _around(alignment, step + 1)
    if earlier:
        return earlier.last
    if later:
        return later.first
    raise _not_saved(alignment, f"after step {step}")


def _around(alignment: Alignment, step: int) -> tuple[Span | None, Span | None]:
    """The call that ended last before `step`, and the one that began first from `step` on.

    Either is None if a call without checkpoints, which may have changed files, lies between.
    """
    spans = [span for span in require_checkpoints(alignment) if _step_of(span)]
    ended = [
        span
        for span in spans
        if _step_of(span) < step and span.near_end and span.last < len(alignment.checkpoints)
    ]
    earlier = max(ended, key=lambda span: (span.last, _step_of(span)), default=None)
    later = next((span for span in spans if _step_of(span) >= step), None)
    if earlier and _may_have_written(alignment, _step_of(earlier) + 1, step):
        earlier = None
    if later and _may_have_written(alignment, step, _step_of(later)):
        later = None
    return earlier, later


def _may_have_written(alignment: Alignment, start: int, stop: int) -> bool:
    calls = (call for call in alignment.steps if start <= call.top.step < stop)
    return any(call.may_write and not call.idle for call in calls)


def _step_of(span: Span) -> int:
    return span.step.top.step if span.step else 0


def _not_saved(alignment: Alignment, when: str) -> SessionsError:
    return SessionsError(
        f"No checkpoint holds the files as they were {when}. "
        f"`sessions checkpoints {alignment.session.id}` lists the steps that have one."
    )
