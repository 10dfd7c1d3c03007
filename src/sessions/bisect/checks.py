"""What the session's own checks say about where to look."""

import posixpath

from sessions.bisect.model import Request
from sessions.errors import SessionsError
from sessions.masking import MASK
from sessions.model.ledger import Evidence, Ledger
from sessions.model.text import printable

Break = tuple[Evidence, Evidence | None]  # A run that passed, and the later one that failed.


def offered_check(ledger: Ledger) -> Break:
    """The check that last went from green to red; else the last green one that has gone stale."""
    runs = [run for run in ledger.evidence if _can_be_run_again(run)]
    breaks = []
    for key in {(run.command, run.folder) for run in runs}:
        same = [run for run in runs if (run.command, run.folder) == key]
        green, red = last_break(same)
        if green and red:
            is_still_red = all(run.outcome != "passed" for run in same if run.step > red.step)
            breaks.append(((is_still_red, red.step, key), green, red))
    if breaks:
        _, green, red = max(breaks, key=lambda found: found[0])
        return green, red
    stale = [run for run in runs if run.outcome == "passed" and run.stale_at]
    if stale:
        return stale[-1], None
    raise SessionsError(
        "No check of this session went from green to red. "
        'Say what to run: sessions bisect --run "COMMAND"'
    )


def request_for(check: Break) -> Request:
    green, red = check
    return Request(command=green.command, folder=green.folder, bad=red.step if red else None)


def describe(check: Break) -> str:
    green, red = check
    if red:
        return f"It passed at step {green.step}, and failed at step {red.step}."
    return f"It passed at step {green.step}, and files have changed since."


def last_green_step(ledger: Ledger, request: Request) -> int | None:
    """Where the log shows the same command passing for the last time before the end."""
    wanted = request.command.split()
    passes = (
        run.step
        for run in reversed(ledger.evidence)
        if run.outcome == "passed"
        and run.command.split() == wanted
        and (request.bad is None or run.step < request.bad)
    )
    return next(passes, None)


def last_break(runs: list[Evidence]) -> tuple[Evidence | None, Evidence | None]:
    """Of one command's runs, the last that failed and the last that passed before it."""
    red = next((run for run in reversed(runs) if run.outcome == "failed"), None)
    if red is None:
        return None, None
    greens = [run for run in runs if run.outcome == "passed" and run.step < red.step]
    return (greens[-1] if greens else None), red


def _can_be_run_again(run: Evidence) -> bool:
    """It ran in the project, and the ledger holds its text whole."""
    is_whole = MASK not in run.command and not run.command.endswith("…")
    is_inside = not posixpath.isabs(run.folder) and not run.folder.startswith("..")
    is_local = run.where in ("", run.folder)
    return is_whole and is_inside and is_local and printable(run.command) == run.command
