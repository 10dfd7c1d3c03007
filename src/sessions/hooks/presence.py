"""Tells `sessions status` what each open session is doing."""

from sessions import settings
from sessions.hooks.invocation import Hook
from sessions.projects import is_excluded
from sessions.running import notes


def note(hook: Hook) -> None:
    event = hook.event
    if is_excluded(hook.folder, settings.load().exclude):
        return
    state: notes.NotedState
    if event.moment == "asking":
        state = "asking"
    elif event.moment in ("prompt", "before", "after"):
        state = "working"
    elif event.root or event.compacted or event.moment == "compacting":
        return
    elif event.moment == "end":
        notes.erase(hook.agent, event.session)
        return
    else:
        state = "idle"
    notes.record(hook.agent, hook.top_session, state, hook.folder)
