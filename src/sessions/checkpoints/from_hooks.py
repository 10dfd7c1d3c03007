"""What hooks call. Both functions raise SessionsError or OSError, for the hook to log."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from sessions.checkpoints import catalog, paths_at_risk, snapshot
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.selection import Wanted
from sessions.checkpoints.store import RefusedError, Store
from sessions.errors import SessionsError
from sessions.git import OutOfTimeError

BACKGROUND_LOCK = "background.lock"
FIRST_SNAPSHOT_WAIT_SECONDS = 2.0  # From when it began, however many hooks come meanwhile.
UPKEEP_SECONDS = 6 * 3600
_POLL_SECONDS = 0.02


def at_start(folder: str, session: str) -> None:
    """Start a snapshot in the background, so that the session's first step finds the slow part done."""
    with suppress(RefusedError):
        store = Store.holding(folder)
        store.check_root()
        _detach(store, session)


def at_step(
    folder: str,
    session: str,
    call: str,
    when: Literal["before", "after"],
    *,
    paths: Sequence[str] = (),
    command: str = "",
    deadline: float,
) -> Checkpoint | None:
    """Snapshot while the agent waits. None for an edit outside the workspace, and in a folder such as home.

    An edit tool gives the `paths` that it changes, and a shell its `command`, both times.
    `deadline` is on the monotonic clock. A failure is listed as a gap, then raised.
    """
    store = Store.holding(folder, deadline)
    started = time.time()
    edited = paths_at_risk.inside(store.root, folder, paths)
    if paths and not edited:
        return None
    try:
        store.check_root()
        if not store.primed:
            _await_first(store, session, deadline)
        wanted = paths_at_risk.at_risk(store.root, folder, command) if command else Wanted(edited)
        checkpoint, _ = snapshot.take(store, when, wanted, session=session, call=call, paths=edited)
    except RefusedError:
        return None
    except (SessionsError, OSError) as error:
        catalog.note_gap(store, when, started, error, session, call)
        if isinstance(error, OutOfTimeError) and store.primed:
            _detach(
                store, session
            )  # Else every later step would run out of time on the same files.
        raise
    if when == "after" and upkeep_due(store):
        _detach(store, session)
    return checkpoint


def upkeep_due(store: Store) -> bool:
    stamp = store.path("pruned")
    return (
        time.time() - os.path.getmtime(stamp if os.path.exists(stamp) else store.path("config"))
        > UPKEEP_SECONDS
    )


def _await_first(store: Store, session: str, deadline: float) -> None:
    """A small project is done in a moment, and then even its first step gets a true checkpoint."""
    began = store.path(BACKGROUND_LOCK)
    running_for = time.time() - os.path.getmtime(began) if os.path.exists(began) else 0
    _detach(store, session)
    limit = min(deadline, time.monotonic() + FIRST_SNAPSHOT_WAIT_SECONDS - running_for)
    while not store.primed:
        if time.monotonic() >= limit:
            raise OutOfTimeError(f"The first snapshot of {store.root} was not finished.")
        time.sleep(_POLL_SECONDS)


def _detach(store: Store, session: str) -> None:
    quiet = subprocess.DEVNULL
    subprocess.Popen(
        [sys.executable, "-P", "-m", "sessions.checkpoints.background", store.root, session],
        cwd=os.path.dirname(store.folder),
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )
