"""Codex's own record of what a patch changed."""

from typing import Any

from sessions.indexers.base.tools import diff, hunks
from sessions.model.events import FileChange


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
