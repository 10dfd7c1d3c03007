"""The pid and lock files that an agent keeps while a session is open.

A crash leaves these files behind, so they only say where to look: `sessions.running` checks
the process. `sessions status` loads this module, so it imports no reader.
"""

import os
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from sessions.indexers.base.records import load_file
from sessions.indexers.base.scan import Home, Scan

State = Literal["asking", "limited", "idle", "working"]


class Sign(NamedTuple):
    """What one file says of an open session."""

    session: str  # The id that the agent's indexer gives it.
    path: str
    pid: int = 0  # 0 for a lock file, which counts while a process holds it.
    start_ticks: str = ""  # When that process began, as Linux counts it.
    host: str = ""
    cwd: str = ""
    state: State | None = None  # Only where the agent reports it.
    detail: str = ""  # What it waits for, in the agent's words.
    since: float = 0


class Presence:
    """How to tell which of an agent's sessions are open, and what they are doing."""

    # The log of a call is the same whether it runs or awaits approval, and only hooks tell.
    asks_silently = False

    def signs(self, home: Home) -> Iterator[Sign]:
        raise NotImplementedError

    def question(self, log: str) -> "Question | None":
        """What the end of a log shows the agent to be waiting for."""
        return None

    def turn_is_over(self, log: str) -> bool | None:
        """Whether the log ends between turns. None if it does not mark them."""
        return None


class Question(NamedTuple):
    call: str  # The key of the step that it is about.
    since: float


def json_files(folder: str, pattern: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path and fields of each file that matches and names a process."""
    for path in Scan().glob(folder, pattern):
        try:
            fields = load_file(path)
        except OSError:
            continue
        if isinstance(fields, dict) and isinstance(fields.get("pid"), int) and fields["pid"] > 0:
            yield path, fields


def pid_files(root: str) -> Iterator[tuple[Sign, dict[str, Any]]]:
    """Claude Code's `sessions/<pid>.json`, which other agents have copied."""
    for path, fields in json_files(os.path.join(root, "sessions"), "*.json"):
        if fields.get("sessionId"):
            sign = Sign(
                session=str(fields["sessionId"]),
                path=path,
                pid=fields["pid"],
                start_ticks=str(fields.get("procStart") or ""),
                cwd=str(fields.get("cwd") or ""),
            )
            yield sign, fields


def seconds(milliseconds: object) -> float:
    return milliseconds / 1000 if isinstance(milliseconds, int | float) else 0
