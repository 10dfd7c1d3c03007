"""A call that a hook is told of, as the event that it would be in the log."""

import os
from typing import Any

from sessions.effects import paths
from sessions.indexers.base.hooks import HookEvent, Payload, patch_in, replacements
from sessions.indexers.base.patches import patch_changes
from sessions.indexers.base.tools import diff
from sessions.model.events import Event, FileChange, Kind

_MAX_FILE_CHARS = 1 << 20


def planned_call(event: HookEvent, arguments: Any, folder: str) -> Event:
    if event.read:
        return Event("", Kind.READ, event.read, cwd=folder)
    if not event.paths:
        return Event("", Kind.COMMAND, event.command, cwd=paths.join(folder, event.folder))
    patch = patch_in(arguments)
    if patch:
        changes = patch_changes(patch)
    else:
        changes = [_edit(path, arguments, folder) for path in event.paths]
    return Event("", Kind.EDIT, "\n".join(event.paths), cwd=folder, changes=changes)


def _edit(path: str, arguments: Payload, folder: str) -> FileChange:
    """The diff is of whole lines if the file can be read, as a call may replace only a word."""
    before = _content(os.path.join(folder, path))
    whole = arguments.get("content", arguments.get("file_text"))
    if isinstance(whole, str):
        return FileChange(path, "add" if before is None else "update", diff(before or "", whole))
    hunks = []
    for old, new in replacements(arguments):
        if old and before and old in before:
            hunks.append(diff(before, before.replace(old, new)))
        else:
            hunks.append(diff(old, new))
    return FileChange(path, "update", "\n".join(hunks))


def _content(path: str) -> str | None:
    if not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_MAX_FILE_CHARS)
