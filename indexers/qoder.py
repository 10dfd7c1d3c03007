"""Qoder, which writes Claude Code's transcripts."""

import os
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.base.records import load_file
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.families.transcript import files
from sessions.indexers.families.transcript.reader import TranscriptReader
from sessions.indexers.families.transcript.shape import Row


class QoderReader(TranscriptReader):
    def take(self, row: Row) -> None:
        if row.type != "session_meta":  # The IDE's notes on a session, such as its mode.
            super().take(row)

    def describe(self) -> None:
        super().describe()
        about = load_file(self.source.path.removesuffix(".jsonl") + "-session.json")
        if about and self.state.id in self.state.sessions:
            info = self.session(self.state.id).info
            info.title = info.title or about.get("title", "")
            info.cwd = info.cwd or about.get("working_dir", "")


def roots(home: Home) -> list[str]:
    named = os.path.join(
        home.folder("QODER_CLI_HOME"), home.environ.get("QODER_CONFIG_DIR_NAME", "") or ".qoder"
    )
    folders = [
        home.named("QODER_CONFIG_DIR") or named,
        home.folder("QODERCN_CONFIG_DIR", ".qoder-cn"),
        os.path.join(home.path, ".qoderwork"),
        *home.app_folders("Qoder", "SharedClientCache", "cli"),
        *filter(home.has, home.app_folders("QoderCN", "SharedClientCache", "cli")),
    ]
    return [os.path.join(folder, "projects") for folder in folders]


def find(root: str, scan: Scan) -> Iterator[Source]:
    yield from files.find(root, scan)
    yield from scan.logs(root, "*.jsonl", "*/transcript/*.jsonl")  # The IDE's.


AGENT = Agent(
    "qoder",
    "Qoder",
    roots=roots,
    find=find,
    read=QoderReader.read,
    tested="source",
    launch=LaunchForms(("qodercli", "-i", "{prompt}")),
    resume=("qodercli", "-r", "{id}"),
    profile=Profile("QODER_CONFIG_DIR", ("projects",)),
)
