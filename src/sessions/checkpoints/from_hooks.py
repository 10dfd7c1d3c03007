"""What hooks call. Both functions raise SessionsError or OSError, for the hook to log."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from sessions import debug, program, renames
from sessions.checkpoints import catalog, files, reach, snapshot
from sessions.checkpoints.model import Checkpoint, Wanted
from sessions.checkpoints.store import RefusedError, Store
from sessions.errors import SessionsError
from sessions.git import OutOfTimeError

BACKGROUND_LOCK = "background.lock"
FIRST_SNAPSHOT_WAIT_SECONDS = 2.0  # From when it began, however many hooks come meanwhile.
PATIENCE_SECONDS = 1.5  # The same for any later snapshot of another process.
UPKEEP_SECONDS = 6 * 3600
_POLL_SECONDS = 0.02

When = Literal["before", "after"]


class _Step(NamedTuple):
    session: str
    call: str
    when: When
    is_edit: bool


def at_start(folder: str, session: str) -> None:
    """Start a snapshot in the background, so that the first step finds the slow part done."""
    with suppress(RefusedError):
        store = Store.holding(folder)
        store.check_root()
        _detach(store, session)


def at_step(
    folder: str,
    session: str,
    call: str,
    when: When,
    *,
    paths: Sequence[str] = (),
    command: str = "",
    workdir: str = "",
    deadline: float,
) -> Checkpoint | None:
    """Snapshot each work tree that the call can change, while the agent waits.

    An edit tool gives the `paths` that it changes, and a shell its `command`, both times.
    `workdir` is where the call runs, if it says so itself.
    Returns None for an edit outside every work tree. `deadline` is on the monotonic clock.
    A failure is listed as a gap, then raised.
    """
    own = Store.holding(folder, deadline)
    step = _Step(session, call, when, is_edit=bool(paths))
    wanted_in = _reach_of(
        step, own, os.path.normpath(os.path.join(folder, workdir)), paths=paths, command=command
    )
    taken = []
    failures: list[Exception] = []
    for root, wanted in wanted_in.items():
        try:
            # The call may have renamed the project.
            moved = None if os.path.isdir(root) else renames.new_name(root)
            present = Store.holding(moved).root if moved else root
            taken.append(_take(Store(present, deadline, PATIENCE_SECONDS), step, wanted))
        except (SessionsError, OSError) as error:
            debug.log_error()
            failures.append(error)
    for failure in failures:
        if not (taken and isinstance(failure, RefusedError)):
            raise failure
    return taken[0] if taken else None


def upkeep_due(store: Store) -> bool:
    stamp = store.path("pruned")
    if not os.path.exists(stamp):
        stamp = store.path("config")
    return time.time() - os.path.getmtime(stamp) > UPKEEP_SECONDS


def _reach_of(
    step: _Step, own: Store, folder: str, *, paths: Sequence[str], command: str
) -> reach.Reach:
    if step.is_edit:
        return reach.of_edit(own, folder, paths)
    if step.when == "after":
        return reach.recall(step.session, step.call) or reach.of_command(own, folder, command)
    found = reach.of_command(own, folder, command)
    with debug.suppress(OSError):
        reach.keep(step.session, step.call, found)
    return found


def _take(store: Store, step: _Step, wanted: Wanted) -> Checkpoint:
    store.check_root()
    started = time.time()
    label = snapshot.Label(step.when, step.session, step.call, wanted.files if step.is_edit else ())
    try:
        if not store.primed:
            _await_first(store, step.session)
        checkpoint = _snapshot(store, step, label, wanted)
    except (SessionsError, OSError) as error:
        catalog.note_gap(
            store, step.when, started, error=error, session=step.session, call=step.call
        )
        ran_out = isinstance(error, OutOfTimeError) and not isinstance(error, files.BusyError)
        if ran_out and store.primed:
            _detach(store, step.session)  # Else every later step would stall on the same files.
        raise
    if step.when == "after" and upkeep_due(store):
        _detach(store, step.session)
    return checkpoint


def _snapshot(store: Store, step: _Step, label: snapshot.Label, wanted: Wanted) -> Checkpoint:
    """While another process holds the store, the files that the call names are still saved."""
    try:
        with store.locked():
            if step.is_edit and snapshot.can_skip_scan(store, wanted):
                return snapshot.take_partial(store, label, wanted)
            return snapshot.take_whole(store, label, wanted)[0]
    except files.BusyError:
        if step.is_edit:
            return snapshot.take_partial(store, label, wanted)
        if step.when == "before" and (wanted.files or wanted.folders):
            named = wanted._replace(files=[*wanted.files, *wanted.mentioned])
            snapshot.take_partial(store, label, named)
        raise


def _await_first(store: Store, session: str) -> None:
    """A small project is done in a moment, and then even its first step gets a true checkpoint."""
    running_for = files.held_for(store.path(BACKGROUND_LOCK))
    if running_for is None:
        _detach(store, session)
    limit = time.monotonic() + FIRST_SNAPSHOT_WAIT_SECONDS - (running_for or 0)
    while not store.primed:
        if time.monotonic() >= min(limit, store.deadline or limit):
            raise OutOfTimeError(f"The first snapshot of {store.root} was not finished.")
        time.sleep(_POLL_SECONDS)


def _detach(store: Store, session: str) -> None:
    folder = os.path.dirname(store.folder)
    program.start_detached("sessions.checkpoints.background", store.root, session, folder=folder)
