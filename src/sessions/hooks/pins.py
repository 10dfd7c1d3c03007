"""Gives a new session's model the pins of its project, once."""

from sessions.hooks import traces
from sessions.hooks.invocation import Hook


def at_start(hook: Hook) -> str:
    event = hook.event
    if event.moment not in ("start", "prompt") or event.compacted:
        return ""
    given = hook.flag("pinned")
    if given.is_set() or not (hook.can_inject or event.forked):
        return ""
    given.set()
    traces.prune(hook.agent)
    if event.forked:  # Its model has all that its parent's had.
        return ""
    from sessions.projects import project_of
    from sessions.rules.pins import note_for_model
    from sessions.store.history import History

    return note_for_model(History(), project_of(hook.folder))
