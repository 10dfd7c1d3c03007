"""Where Cursor keeps its chats, and how it is started."""

import os
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, Launch
from sessions.indexers.base.database import databases
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.cursor.composers import DATABASE, Composers, held_in
from sessions.indexers.cursor.transcripts import Transcript
from sessions.model.batch import Batch

_STORAGE = "globalStorage"


def roots(home: Home) -> list[str]:
    projects = os.path.join(home.folder("CURSOR_CONFIG_DIR", ".cursor"), "projects")
    return [*home.app_folders("Cursor", "User", _STORAGE), projects]


def find(root: str, scan: Scan) -> Iterator[Source]:
    if root.endswith(_STORAGE):
        yield from databases(root, scan, DATABASE)
        return
    patterns = ("*.jsonl", "*/*.jsonl", "*/subagents/*.jsonl")
    transcripts = {
        log.key: log
        for log in scan.logs(root, *(f"*/agent-transcripts/{each}" for each in patterns))
    }
    # A chat that is in both places is read from the database, which has the results. Those were looked at first.
    for folder in [
        folder for folder, found in scan.visited.items() if found and folder.endswith(_STORAGE)
    ]:
        for chat in held_in(os.path.join(folder, DATABASE), list(transcripts)):
            del transcripts[chat]
    yield from transcripts.values()


def read(source: Source, cursor: bytes | None) -> Iterator[Batch]:
    return (Transcript if source.path.endswith(".jsonl") else Composers).read(source, cursor)


AGENT = Agent(
    "cursor",
    "Cursor",
    roots,
    find,
    read,
    tested="sample",
    launch=Launch(("cursor-agent", "{prompt}")),
    resume=("cursor-agent", "--resume", "{id}"),
    rule_files=("AGENTS.md", ".cursorrules"),
)
