"""What changed over a stretch of a session: all of it, or since its checks last passed."""

from typing import NamedTuple

from sessions.checkpoints.diffs import Changed
from sessions.errors import SessionsError
from sessions.ledger.load import load_ledger
from sessions.model.ledger import Evidence
from sessions.model.session import Session
from sessions.rewind import moments
from sessions.rewind.alignment import Alignment
from sessions.rewind.changed_files import changes_between
from sessions.store.history import History


class Stretch(NamedTuple):
    changes: list[Changed]
    remark: str  # Set where the checkpoints cover only a part of it.


def last_green(history: History, session: Session) -> Evidence:
    """The last run that passed. Tests count before other checks."""
    passed = [run for run in load_ledger(history, session).evidence if run.outcome == "passed"]
    if not passed:
        raise SessionsError("No check passed in this session.")
    tests = [run for run in passed if "tests" in run.about]
    return (tests or passed)[-1]


def changes_after(alignment: Alignment, step: int) -> Stretch:
    """The changes from just after `step` to the last checkpoint. Step 0 is the start."""
    spans = moments.require_checkpoints(alignment)
    start = moments.place_after(alignment, step) if step else spans[0].first
    end = max(start, moments.last_place(alignment))
    saved = {span.step for span in spans}
    unsaved = [
        call
        for call in alignment.steps
        if call.top.step > step and call not in saved and call.may_write and not call.idle
    ]
    remark = ""
    if unsaved:
        remark = f"Step {unsaved[0].top.step} has no checkpoint, so some changes may be missing."
    checkpoints = alignment.checkpoints
    return Stretch(changes_between(alignment.store, checkpoints[start], checkpoints[end]), remark)
