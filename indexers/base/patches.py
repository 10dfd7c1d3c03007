"""The `*** Begin Patch` format, which every agent that offers `apply_patch` takes."""

import re
from typing import Literal

from sessions.model.events import FileChange

_HEADER = re.compile(
    r"^\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?", re.MULTILINE
)
_ENDING = re.compile(r"^\*\*\* End (?:Patch(?s:.*)|of File\n?)", re.MULTILINE)
_ACTIONS: dict[str, Literal["add", "update", "delete"]] = {
    "Add": "add",
    "Update": "update",
    "Delete": "delete",
}


def patch_changes(patch: str) -> list[FileChange]:
    pieces = _HEADER.split(patch)[1:]
    files = zip(pieces[::4], pieces[1::4], pieces[2::4], pieces[3::4], strict=True)
    return [
        FileChange(path.strip(), _ACTIONS[action], _hunks(body), (moved_to or "").strip())
        for action, path, moved_to, body in files
    ]


def _hunks(body: str) -> str:
    body = _ENDING.sub("", body).rstrip("\n")
    return body if not body or body.startswith("@@") else f"@@\n{body}"
