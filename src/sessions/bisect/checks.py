"""What the session's own checks say about where to look."""

import posixpath
import re
from typing import NamedTuple

from sessions.bisect.model import BisectRequest
from sessions.errors import SessionsError
from sessions.ledger.load import load_ledger
from sessions.masking import MASK
from sessions.model.ledger import Evidence, Ledger
from sessions.model.session import Session
from sessions.model.text import printable
from sessions.store.history import History

_ACTIVATION = re.compile(r"(?:^|[\s;&])((?:source|\.) +[\w./~-]*/bin/activate)(?=[\s;&])")

Break = tuple[Evidence, Evidence | None]  # A run that passed, and the later one that failed.


class Offer(NamedTuple):
    request: BisectRequest
    reason: str


def offered_check(history: History, session: Session) -> Offer:
    """The check that last went from green to red; else the last green one that has gone stale."""
    green, red = _latest_break(load_ledger(history, session))
    command = green.command
    event = history.event(session.number, green.step)
    activation = _ACTIVATION.search(event.text) if event and green.folder == "." else None
    if activation:  # The ledger has the check alone, which may not be on PATH.
        command = f"{activation[1]} && {command}"
    request = BisectRequest(command=command, folder=green.folder, bad=red.step if red else None)
    if red:
        return Offer(request, f"It passed at step {green.step}, and failed at step {red.step}.")
    return Offer(request, f"It passed at step {green.step}, and files have changed since.")


def last_green_step(ledger: Ledger, request: BisectRequest) -> int | None:
    """Where the log shows the same command passing for the last time before the end."""
    wanted = request.command.rpartition("&&")[2].split()
    passes = (
        run.step
        for run in reversed(ledger.evidence)
        if run.outcome == "passed"
        and run.command.split() == wanted
        and (request.bad is None or run.step < request.bad)
    )
    return next(passes, None)


def _latest_break(ledger: Ledger) -> Break:
    """The latest check that went from passing to failing. One never mended comes first."""
    usable = [run for run in ledger.evidence if _can_be_run_again(run)]
    greens: dict[tuple[str, str], Evidence] = {}
    breaks: dict[tuple[str, str], tuple[Evidence, Evidence]] = {}
    for run in usable:
        check = (run.command, run.folder)
        if run.outcome == "passed":
            greens[check] = run
        elif run.outcome == "failed" and check in greens:
            breaks[check] = (greens[check], run)
    unmended = [pair for check, pair in breaks.items() if pair[0] is greens[check]]
    if breaks:
        return max(unmended or breaks.values(), key=lambda pair: pair[1].step)
    stale = [run for run in usable if run.outcome == "passed" and run.stale_at]
    if stale:
        return stale[-1], None
    raise SessionsError(
        "No check of this session went from green to red. "
        'Say what to run: sessions bisect --run "COMMAND"'
    )


def _can_be_run_again(run: Evidence) -> bool:
    """Whether the check ran in the project, and the ledger holds its whole command."""
    is_whole = MASK not in run.command and not run.command.endswith("…")
    is_inside = not posixpath.isabs(run.folder) and not run.folder.startswith("..")
    is_local = run.where in ("", run.folder)
    return is_whole and is_inside and is_local and printable(run.command) == run.command
