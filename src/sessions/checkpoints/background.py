"""The detached process that does what is too slow for a hook: a first snapshot, and pruning."""

import os
import sys
import time
from contextlib import suppress

from sessions import debug
from sessions.checkpoints import catalog, files, reach, snapshot
from sessions.checkpoints.from_hooks import BACKGROUND_LOCK, upkeep_due
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.git import OutOfTimeError

_LOCK_SECONDS = 0.1  # A hook holds the lock for a moment, to see whether it is free.


def catch_up(root: str, session: str) -> None:
    store = Store(root)
    started = time.time()
    os.makedirs(store.folder, mode=0o700, exist_ok=True)
    deadline = time.monotonic() + _LOCK_SECONDS
    # One such process is enough.
    with suppress(OutOfTimeError), files.locked(store.path(BACKGROUND_LOCK), deadline):
        try:
            snapshot.take(store, "start", session=session)
        except (SessionsError, OSError) as error:
            debug.log_error()
            catalog.note_gap(store, "start", started, error=error, session=session)
            return
        if upkeep_due(store):
            _keep_up(store)


def _keep_up(store: Store) -> None:
    """Prune old checkpoints, unless the config that holds the limits cannot be read."""
    from sessions.checkpoints import retention

    reach.sweep()
    with debug.suppress(SessionsError):
        retention.prune_all()
    retention.stamp(store)


if __name__ == "__main__":
    with debug.suppress(Exception):  # Nobody reads this process's output or status.
        catch_up(*sys.argv[1:])
