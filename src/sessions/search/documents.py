"""Which text of an event goes into which tier.

Kinds are spelt out, so that a search need not load the event model.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from sessions.search.layout import COMMAND, DIFF, EDIT, OTHER, OUTPUT, PROMPT, REPLY

if TYPE_CHECKING:
    from sessions.model.events import Event

_TALK_CHARS = 32_000  # The rest of a longer message, most likely a paste, counts as noise.
_COMMAND_CHARS = 1000
_ROLES = {
    "prompt": PROMPT,
    "answer": PROMPT,
    "goal": PROMPT,
    "reply": REPLY,
    "plan": REPLY,
    "question": REPLY,
    "command": COMMAND,
    "edit": EDIT,
    "task": OTHER,
    "subagent": OTHER,
    "read": OTHER,
    "tool": OTHER,
}


def talk(event: Event) -> tuple[int, str]:
    """The role and text of what was said or done.

    The text is empty for an event that is all noise.
    """
    role = _ROLES.get(event.kind)
    if role is None:
        return OTHER, event.name if event.kind == "skill" else ""
    if event.kind == "tool":
        return role, f"{event.name} {event.text[: _cut(event)]}"
    if event.kind == "edit":
        new_names = [change.moved_to for change in event.changes if change.moved_to]
        return role, "\n".join([event.text[: _cut(event)], *new_names])
    return role, event.text[: _cut(event)]


def changed_paths(event: Event) -> str:
    """For a command, the files that the agent logged it as changing."""
    return "\n".join(change.path for change in event.changes) if event.kind == "command" else ""


def output(event: Event) -> str:
    """What a step printed, and whatever of its text is too long for `talk`."""
    if event.kind == "handoff":  # Our own words repeat another session's.
        return ""
    rest = event.text[_cut(event) :] if event.kind in _ROLES else event.text
    if not (rest or event.todos):
        return event.output
    parts = [rest, event.output, *[todo.text for todo in event.todos]]
    return "\n".join(filter(None, parts))


def diffs(event: Event) -> str:
    return "\n".join([change.diff for change in event.changes]) if event.changes else ""


NOISE_TEXTS = {OUTPUT: output, DIFF: diffs}  # By role.


def _cut(event: Event) -> int:
    """Where the talk ends: between words, so that none is lost."""
    limit = _COMMAND_CHARS if event.kind in ("command", "tool") else _TALK_CHARS
    if len(event.text) <= limit:
        return limit
    return max(event.text.rfind("\n", limit // 2, limit), 0) or max(
        event.text.rfind(" ", 0, limit), 0
    )
