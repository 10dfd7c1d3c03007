"""The detached process that does what is too slow for a hook: a first snapshot, and pruning."""

import os
import sys
import time
from contextlib import suppress

from sessions.checkpoints import catalog, files, snapshot
from sessions.checkpoints.from_hooks import BACKGROUND_LOCK, upkeep_due
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.git import OutOfTimeError


def catch_up(root: str, session: str) -> None:
    store = Store(root)
    started = time.time()
    os.makedirs(store.folder, mode=0o700, exist_ok=True)
    with (
        suppress(OutOfTimeError),
        files.locked(store.path(BACKGROUND_LOCK), deadline=0),
    ):  # One is enough.
        try:
            snapshot.take(store, "start", session=session)
            if upkeep_due(store):
                from sessions.checkpoints.retention import prune_all

                prune_all()
        except (SessionsError, OSError) as error:
            catalog.note_gap(store, "start", started, error, session)


if __name__ == "__main__":
    catch_up(*sys.argv[1:])
