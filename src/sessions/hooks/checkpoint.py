"""The checkpoints that hooks take, and a note for `hooks status` when a step gets none."""

import time

from sessions import debug, settings
from sessions.errors import explained
from sessions.hooks import traces
from sessions.hooks.invocation import Hook
from sessions.projects import is_excluded

_SNAPSHOT_SECONDS = 8


def take(hook: Hook) -> None:
    event = hook.event
    starting = event.moment == "start" and not event.compacted
    if not (starting or event.call) or is_excluded(hook.folder, settings.load().exclude):
        return

    if event.command and not event.paths:
        from sessions.checkpoints.read_only import cannot_write

        if cannot_write(event.command):
            return

    from sessions.checkpoints.from_hooks import at_start, at_step
    from sessions.checkpoints.store import RefusedError, Store

    if starting:
        at_start(hook.folder, hook.top_session)
    elif event.moment == "before" or event.moment == "after":
        unsaved = traces.Flag(traces.UNSAVED, hook.agent, hook.top_session)
        try:
            checkpoint = at_step(
                hook.folder,
                hook.top_session,
                event.call,
                event.moment,
                paths=event.paths,
                command=event.command,
                workdir=event.folder,
                deadline=time.monotonic() + _SNAPSHOT_SECONDS,
            )
            if checkpoint is None:
                Store.holding(hook.folder).check_root()
        except RefusedError as refusal:
            debug.log_error()
            unsaved.set(str(refusal))
        except Exception as error:
            unsaved.set(f"{hook.folder}: {explained(error)}")
            raise
        else:
            if checkpoint:
                unsaved.take()
