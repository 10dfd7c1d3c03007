"""Where transcripts lie, and whose each one is."""

import os
from collections.abc import Iterator
from functools import lru_cache

from sessions.indexers.base.records import read_ends, records_in
from sessions.indexers.base.scan import Scan, Source

# The program's own helpers, which replay the conversation to sum it up or guess the next prompt.
_REPLAYS = ("agent-acompact-", "agent-aprompt_suggestion-")
_SAVED_BYTES = 64 << 10


def find(projects: str, scan: Scan) -> Iterator[Source]:
    for project in scan.entries(projects):
        for entry in scan.entries(project.path):
            if entry.name.endswith(".jsonl"):
                yield _source(entry.path, project.name if is_subagent(entry.path) else "")
            elif "." not in entry.name and entry.name != "memory":
                for pattern in ("subagents/agent-*.jsonl", "subagents/workflows/*/agent-*.jsonl"):
                    for path in scan.glob(entry.path, pattern):
                        yield _source(path, entry.name)


def stem(path: str) -> str:
    return os.path.basename(path).removesuffix(".jsonl").encode(errors="replace").decode()


def is_subagent(path: str) -> bool:
    return stem(path).startswith("agent-")


def is_helper(path: str) -> bool:
    return stem(path).startswith(_REPLAYS)


def spawner(path: str) -> str:
    """The session in whose folder a subagent's file lies, if it lies in one."""
    before, found, _ = path.rpartition(f"{os.sep}subagents{os.sep}")
    return os.path.basename(before) if found else ""


def child_id(parent: str, agent: str) -> str:
    """A subagent's own id is too short to be unique."""
    return f"{parent}:{agent}"


def saved_output(transcript: str, logged_path: str) -> str:
    """The start and the end of an output that was too long for the log. Empty if its file is gone.

    Only files in a `tool-results` folder among the transcripts are read, whatever a log names.
    The folders may have been moved or copied since, so the logged path gives only the names.
    """
    names = logged_path.replace("\\", "/").split("/")[-4:]
    if len(names) < 4 or names[2] != "tool-results" or ".." in names:
        return ""
    session_folder = transcript.rpartition(f"{os.sep}subagents{os.sep}")[0] or transcript
    project = os.path.dirname(session_folder)
    for path in (os.path.join(project, *names[1:]), os.path.join(os.path.dirname(project), *names)):
        if os.path.isfile(path):
            return read_ends(path, _SAVED_BYTES)
    return ""


def resumed_by(path: str) -> str:
    """The session that the file copies: the latest before it that opens with the same row."""
    uuid, time = _opening(path)
    openings = (
        (*_opening(other), other) for other in Scan().glob(os.path.dirname(path), "*.jsonl")
    )
    earlier = max(
        (opening for opening in openings if opening[0] == uuid and opening[1] < time), default=None
    )
    return stem(earlier[2]) if earlier else ""


@lru_cache(maxsize=4096)
def _opening(path: str) -> tuple[str, str]:
    rows = records_in(path)
    return next(
        ((str(row["uuid"]), str(row.get("timestamp"))) for row in rows if "uuid" in row), ("", "")
    )


def _source(path: str, owner: str) -> Source:
    return Source(f"{owner}/{stem(path)}" if owner else stem(path), path)
