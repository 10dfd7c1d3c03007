"""Keeps everything current on behalf of a program that must stay responsive."""

import subprocess
import sys

from sessions import settings
from sessions.errors import SessionsError
from sessions.ingest.pending import survey
from sessions.ingest.workers import is_backlog
from sessions.search.layout import open_index
from sessions.search.refresh import Staged, is_behind, latest_revision, refresh
from sessions.store.database import Database

PROGRESS_FLAG = "--progress-lines"
_SMALL_STEPS = 5000


def refresh_in_background(on_progress: Staged, last: int | None = None) -> int:
    """Update the history, the index and the badges, from a worker thread. Returns a number that changes with them.

    Given that number as `last`, it does no more than look when nothing is new. A backlog goes to a child process,
    which stops at its next report if this one has gone.
    """
    from sessions.ledger.badges import known_badges, update_badges
    from sessions.store.history import History

    history = History()
    database = history.database
    pending = survey(database, settings.load())
    if not pending and last == _state(database):
        return last
    if not (is_backlog(pending) or is_behind(database, open_index(database))):
        refresh(database)
        unanalysed = (
            "SELECT total(steps) FROM listed WHERE number NOT IN (SELECT value FROM json_each(?))"
        )
        if database.value(unanalysed, str(list(known_badges(history)))) < _SMALL_STEPS:
            update_badges(history)
            return _state(database)
    _in_child(on_progress)
    return _state(database)


def _state(history: Database) -> int:
    corrections = "(SELECT max(created) FROM pins), (SELECT count(*) FROM dismissals)"
    return hash(
        (
            latest_revision(history),
            *history.rows(f"SELECT count(*), total(archived), {corrections} FROM sessions"),
        )
    )


def _in_child(on_progress: Staged) -> None:
    command = [sys.executable, "-P", "-m", "sessions", "index", PROGRESS_FLAG]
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
