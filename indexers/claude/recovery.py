"""Claude Code copies a file before its tools first edit it, and again at each prompt."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sessions.indexers.base.backups import (
    Backup,
    Fact,
    LoggedEdit,
    Recovery,
    Untracked,
    facts_in,
    replacement,
)

_UNTRACKED = re.compile(r"^\?\? ([^\"\n]+)$", re.MULTILINE)


class _Transcript:
    """Backup rows name the message that they belong to, and may come before it or after."""

    def __init__(self, path: str) -> None:
        log = Path(path)
        session = log.parents[1] if log.parent.name == "subagents" else log.with_suffix("")
        self._folder = session.parent.parent.parent / "file-history" / session.name
        self._next_call: dict[str, str] = {}  # For a row's uuid, the first call at or after it.
        self._waiting: list[str] = []
        self._copies: list[tuple[str, str, str | None]] = []
        self._tracked: set[str] = set()

    def take(self, row: Any) -> Iterator[Fact]:
        if row["type"] == "file-history-delta":
            self._note(row["messageId"], {row["trackingPath"]: row["backup"]})
        elif row["type"] == "file-history-snapshot":
            backups = row["snapshot"]["trackedFileBackups"]
            # An update repeats the prompt's copies.
            stale = self._tracked if row.get("isSnapshotUpdate") else ()
            self._note(
                row["messageId"], {path: backups[path] for path in backups if path not in stale}
            )
        elif row["type"] == "attachment":
            yield from map(Untracked, _UNTRACKED.findall(_git_status(row["attachment"])))
        else:
            self._waiting.append(row["uuid"])
            for part in row["message"]["content"]:
                if part["type"] == "tool_use":
                    self._next_call |= dict.fromkeys(self._waiting, part["id"])
                    self._waiting.clear()
                elif part["type"] == "tool_result":
                    yield from _edit(part["tool_use_id"], row["toolUseResult"])

    def backups(self) -> Iterator[Backup]:
        for message, path, name in self._copies:
            key = self._next_call.get(message)
            if key and name is None:
                yield Backup(key, path)
            elif key and name and (copy := self._folder / os.path.basename(name)).is_file():
                yield Backup(
                    key, path, copy.read_bytes(), executable=bool(copy.stat().st_mode & 0o100)
                )

    def _note(self, message: str, backups: dict[str, Any]) -> None:
        self._copies += [
            (message, path, backup["backupFileName"]) for path, backup in backups.items()
        ]
        self._tracked |= backups.keys()


def _edit(key: str, result: Any) -> Iterator[Fact]:
    """Read an edit from its result, which has the strings that were really used."""
    path = result["filePath"]
    original = result.get("originalFile")
    seen = None if original is None else original.encode()
    if result.get("type") == "create":
        yield Backup(key, path)
    if result.get("type") in ("create", "update"):
        yield LoggedEdit(key, path, result["content"].encode(), seen=seen)
    else:
        yield replacement(
            key,
            path,
            old=result["oldString"],
            new=result["newString"],
            every=bool(result.get("replaceAll")),
            seen=seen,
        )


def _git_status(value: Any) -> str:
    if not isinstance(value, dict):
        return ""
    return str(value.get("gitStatus") or "".join(map(_git_status, value.values())))


def _read(path: str) -> list[Fact]:
    transcript = _Transcript(path)
    return [*facts_in(path, transcript.take), *transcript.backups()]


RECOVERY: Recovery = _read
