"""Where CodeBuddy keeps its logs, and how it is started."""

import os
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, Launch
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.codebuddy import root
from sessions.indexers.codebuddy.reader import Items


def roots(home: Home) -> list[str]:
    folders = (root(home), os.path.join(home.path, ".workbuddy"))
    return [os.path.join(folder, "projects") for folder in folders]


def find(projects: str, scan: Scan) -> Iterator[Source]:
    return scan.logs(projects, "*/*.jsonl", "*/*/subagents/*.jsonl")


AGENT = Agent(
    "codebuddy",
    "CodeBuddy",
    roots,
    find,
    Items.read,
    tested="program",
    launch=Launch(("codebuddy", "{prompt}")),
    resume=("codebuddy", "--resume", "{id}"),
    rule_files=("CODEBUDDY.md", "AGENTS.md"),
)
