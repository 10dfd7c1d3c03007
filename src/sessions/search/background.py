"""Keeps everything current on behalf of a program that must stay responsive."""

import os
import subprocess
import sys

from sessions import program, settings
from sessions.errors import SessionsError
from sessions.ingest.pending import survey
from sessions.ingest.workers import is_backlog
from sessions.search.layout import open_index
from sessions.search.refresh import Staged, is_behind, refresh
from sessions.store import listing
from sessions.store.revisions import state_of

PROGRESS_FLAG = "--progress-lines"
_SMALL_STEPS = 5000


def refresh_in_background(
    on_progress: Staged, last: int | None = None, *, ledgers: bool = True
) -> int:
    """Update the history, the index and the badges, from a worker thread.

    Returns a number that changes with them. Given that number as `last`, it does no more than look
    when nothing is new. A backlog goes to a child process, which stops at its next report if this
    one has gone. Without `ledgers`, the badges are left for later.
    """
    from sessions.ledger.badges import known_badges, update_badges
    from sessions.store.history import History

    history = History()
    database = history.database
    pending = survey(database, settings.load())
    if not pending and last == state_of(database):
        return last
    if not (is_backlog(pending) or is_behind(database, open_index(database))):
        refresh(database)
        if not ledgers:
            return state_of(database)
        if listing.steps_outside(database, known_badges(history)) < _SMALL_STEPS:
            update_badges(history)
            return state_of(database)
    _in_child(on_progress, ledgers)
    return state_of(database)


def finish_later() -> None:
    """Leave the rest of the index to a process that ends when it is done."""
    program.start_detached("sessions", "index", "--no-ledgers", folder=os.getcwd())


def _in_child(on_progress: Staged, ledgers: bool) -> None:
    command = [sys.executable, "-P", "-m", "sessions", "index", PROGRESS_FLAG]
    if not ledgers:
        command.append("--no-ledgers")
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as child:
        assert child.stdout
        remark = ""
        for line in child.stdout:
            match line.split("\t"):
                case [stage, done, total]:
                    on_progress(stage, int(done), int(total))
                case _:
                    remark = line.strip().removeprefix("sessions: ")
    if child.returncode:
        raise SessionsError(f"Indexing stopped: {remark or child.returncode}")
