"""File changes, from the model's patch and from Codex's record of what it did."""

import re
from typing import Any

from sessions.indexers.base.tools import diff, hunks
from sessions.model.events import FileChange

_SECTION = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+?)\r?$", re.MULTILINE)
_MOVE = re.compile(r"\n\*\*\* Move to: (.+)")


def proposed(patch: str) -> list[FileChange]:
    _, *sections = _SECTION.split(patch.partition("\n*** End Patch")[0])
    changes = []
    for action, path, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        move = _MOVE.match(body)
        text = body[move.end() if move else 0 :].strip("\n")
        changes.append(FileChange(path.strip(), action.lower(), text, move[1].strip() if move else ""))
    return changes


def applied(changes: dict[str, Any]) -> list[FileChange]:
    return [_applied(path, change) for path, change in changes.items()]


def _applied(path: str, change: dict[str, Any]) -> FileChange:
    match change.get("type"):
        case "add":
            return FileChange(path, "add", diff("", change.get("content") or ""))
        case "delete":
            return FileChange(path, "delete", diff(change.get("content") or "", ""))
        case _:
            patch = hunks(change.get("unified_diff") or "").partition("\n\nMoved to: ")[0]
            return FileChange(path, "update", patch.rstrip("\n"), change.get("move_path") or "")
