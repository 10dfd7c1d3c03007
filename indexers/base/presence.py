"""What an agent shows of an open session: its pid and lock files, and the end of its log.

A crash leaves these files behind, so they only say where to look: `sessions.running` checks
the process. `sessions status` loads this module, so it imports no reader.
"""

import os
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from sessions import debug
from sessions.indexers.base import recorder
from sessions.indexers.base.records import load_file, loads
from sessions.indexers.base.scan import Home, Scan

State = Literal["asking", "limited", "idle", "working"]

_TAIL_BYTES = 1 << 20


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


class Question(NamedTuple):
    """Something that the agent has put to the person, in the log's own unmasked words."""

    text: str
    since: float
    is_approval: bool = False


class Glance(NamedTuple):
    """What the end of a log says about the present, and its steps do not."""

    in_turn: bool | None = None  # None if the log does not mark its turns.
    question: Question | None = None
    # The last call has no result and is of a kind that needs approval. It may have got it.
    may_await_approval: bool = False


class Presence:
    """How to tell which of an agent's sessions are open, and what they are doing."""

    is_complete = True  # Every open session leaves a sign, so one without a sign has ended.

    def signs(self, home: Home) -> Iterator[Sign]:
        raise NotImplementedError

    def glance(self, log: str) -> Glance:
        """A record of an odd shape may raise."""
        return Glance()


def last_records(log: str, *needles: bytes) -> Iterator[dict[str, Any]]:
    """The records near the end of a log that hold one of `needles`, the last one first."""
    with open(log, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - _TAIL_BYTES, 0))
        lines = file.read().split(b"\n")
    for line in reversed(lines):
        if any(needle in line for needle in needles):
            record = loads(line)
            if isinstance(record, dict):
                yield record


def questions_in(arguments: Any) -> str:
    """The text of a call that puts `questions` to the person."""
    questions = arguments["questions"]
    return " ".join(question.get("question") or question["title"] for question in questions)


def json_files(folder: str, pattern: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The path and fields of each file that matches and names a process."""
    for path in Scan().glob(folder, pattern):
        try:
            fields = load_file(path)
        except OSError:
            debug.log_unless_missing()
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


def seconds(moment: object) -> float:
    """A logged time as epoch seconds, or 0."""
    return recorder.seconds(moment) or 0
