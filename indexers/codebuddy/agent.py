"""Where CodeBuddy keeps its logs, and how it is started."""

import os
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.codebuddy import editor, root
from sessions.indexers.codebuddy.reader import ItemReader
from sessions.model.batch import Batch

_EDITOR = ("CodeBuddyExtension", "Data")


def roots(home: Home) -> list[str]:
    workbuddy = [os.path.join(home.path, name) for name in (".workbuddy", ".workbuddy-ai")]
    projects = [os.path.join(folder, "projects") for folder in (root(home), *workbuddy)]
    return [*projects, *home.data_folders(*_EDITOR), *filter(home.has, home.app_folders(*_EDITOR))]


def find(folder: str, scan: Scan) -> Iterator[Source]:
    if folder.endswith(os.path.join(*_EDITOR)):
        return editor.find(folder, scan)
    return scan.logs(folder, "*/*.jsonl", "*/*/subagents/*.jsonl")


def read(source: Source, cursor: bytes | None) -> Iterator[Batch]:
    reader = editor.EditorChatReader if source.path.endswith(editor.INDEX) else ItemReader
    return reader.read(source, cursor)


AGENT = Agent(
    "codebuddy",
    "CodeBuddy",
    roots=roots,
    find=find,
    read=read,
    tested="program",
    launch=LaunchForms(("codebuddy", "{prompt}")),
    resume=("codebuddy", "--resume", "{id}"),
    rule_files=("CODEBUDDY.md", "AGENTS.md"),
    profile=Profile("CODEBUDDY_CONFIG_DIR", ("projects",)),
    kept_by_editor=lambda path: path.endswith(editor.INDEX),
)
