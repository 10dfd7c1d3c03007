"""Kimi Code copies a file before its tools first edit it in a turn, and logs the copy's hash."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sessions.indexers.base.backups import Backup, Fact, LoggedEdit, Recovery, facts_in, replacement


class _Wire:
    def __init__(self, path: str) -> None:
        self._folder = Path(path).parent / "file-history"
        # By path, until the call that they were made for is logged.
        self._copies: dict[str, Any] = {}
        self._running: dict[str, str] = {}  # The paths of edits that have no result yet.

    def take(self, row: Any) -> Iterator[Fact]:
        event = row.get("event") or row
        if event["type"] == "file_history.tracked":
            self._copies[event["path"]] = event["entry"]
        elif event["type"] == "file_history.checkpoint":
            self._copies.clear()
        elif event["type"] == "tool.call" and event["name"] in ("Edit", "Write"):
            self._running[event["toolCallId"]] = event["args"]["path"]
            yield _edit(event["toolCallId"], event["name"], event["args"])
        elif event["type"] == "tool.result":
            yield from self._backups()
            self._running.pop(event["toolCallId"], None)

    def _backups(self) -> Iterator[Backup]:
        for key, path in self._running.items():
            named = (
                copied
                for copied in self._copies
                if f"/{os.path.normpath(path)}".endswith(f"/{copied}")
            )
            entry = self._copies.pop(max(named, key=len, default=""), None)
            if entry is None:
                continue
            if entry["key"] is None:
                # Anything more may mean a file that was not copied.
                if not entry.keys() - {
                    "key",
                    "version",
                }:
                    yield Backup(key, path)
                continue
            copy = self._folder / os.path.basename(entry["key"])
            content = copy.read_bytes() if copy.is_file() else None
            whole = (
                content is not None and hashlib.sha256(content).hexdigest() == entry["contentHash"]
            )
            yield Backup(key, path, content if whole else None, entry["contentHash"])


def _edit(key: str, tool: str, arguments: Any) -> LoggedEdit:
    path = arguments["path"]
    if tool == "Edit":
        every = bool(arguments.get("replace_all"))
        return replacement(
            key, path, old=arguments["old_string"], new=arguments["new_string"], every=every
        )
    text: bytes = arguments["content"].encode()
    if arguments.get("mode") == "append":
        return LoggedEdit(
            key,
            path,
            forward=lambda content: content + text,
            backward=lambda content: content.removesuffix(text),
        )
    return LoggedEdit(key, path, text)


def _read(path: str) -> list[Fact]:
    return facts_in(path, _Wire(path).take)


RECOVERY: Recovery = _read
