"""Codex logs each patch byte for byte, and the content of each file that a patch deletes."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from sessions.indexers.base.backups import Backup, Fact, LoggedEdit, Recovery, facts_in

_HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


def _take(record: Any) -> Iterator[Fact]:
    payload = record["payload"]
    item = payload.get("item") or payload
    if item["type"] not in ("FileChange", "patch_apply_end"):
        return
    key = item.get("id") or item["call_id"]
    for path, change in item["changes"].items():
        if change["type"] == "add":
            yield LoggedEdit(key, path, change["content"].encode(), adds=True)
        elif change["type"] == "delete":
            yield Backup(key, path, change["content"].encode())
            yield LoggedEdit(key, path)
        else:
            diff = change["unified_diff"].encode()
            forward = partial(_patch, diff, False)
            backward = partial(_patch, diff, True)
            yield LoggedEdit(
                key,
                path,
                forward=forward,
                backward=backward,
                moved_to=change.get("move_path") or "",
            )


def _patch(diff: bytes, reverse: bool, content: bytes) -> bytes | None:
    """Strictly: every hunk must be where it says, byte for byte."""
    lines = _LINE.findall(content)
    result = []
    done = 0
    for start, old, new in _hunks(diff, reverse):
        if start < done or start > len(lines) or lines[start : start + len(old)] != old:
            return None
        result += lines[done:start] + new
        done = start + len(old)
    return b"".join(result + lines[done:])


def _hunks(diff: bytes, reverse: bool) -> list[tuple[int, list[bytes], list[bytes]]]:
    hunks: list[tuple[int, list[bytes], list[bytes]]] = []
    removed = b"+" if reverse else b"-"
    added = b"-" if reverse else b"+"
    rows = _LINE.findall(diff)
    for row, following in zip(rows, [*rows[1:], b""], strict=False):
        if header := _HUNK.match(row):
            start, count = header.group(3, 4) if reverse else header.group(1, 2)
            hunks.append((int(start) - (count != b"0"), [], []))
        elif hunks:
            # "\ No newline at end of file"
            line = row[1:-1] if following.startswith(b"\\") else row[1:]
            if row[:1] in (b" ", removed):
                hunks[-1][1].append(line)
            if row[:1] in (b" ", added):
                hunks[-1][2].append(line)
    return hunks


RECOVERY: Recovery = partial(facts_in, take=_take)
