"""OpenCode 1 and 2, and the JSON files that it kept before it had a database."""

import glob
import os
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.base.database import databases, held_ids
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.records import Json, load_file
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.families.opencode.messages import Message, MessageConverter, OpenCodeProgress
from sessions.indexers.families.opencode.store import (
    OpenCodeReader,
    data_folder,
    places,
    worktree_of,
)
from sessions.model.batch import Batch


class Files(DocumentReader):
    def tell(self, document: Json) -> None:
        session = document | {"time_created": document["time"]["created"]}
        if "parentID" in document:
            session["parent_id"] = document["parentID"]
        storage = os.path.dirname(os.path.dirname(self.source.companions[0]))
        session["directory"] = session.get("directory") or self._worktree(storage)
        conversation = MessageConverter(self.session, session, OpenCodeProgress())
        for name, data in self._objects(self.source.companions[0]):
            parts = [part for _, part in self._objects(os.path.join(storage, "part", name))]
            self.attempt(conversation.take, Message(name, data, parts))

    def _worktree(self, storage: str) -> str:
        """The folder of the project that the session's file lies under."""
        project_id = os.path.basename(os.path.dirname(self.source.path))
        project = load_file(os.path.join(storage, "project", f"{project_id}.json"))
        return worktree_of(project) if isinstance(project, dict) else ""

    def _objects(self, folder: str) -> Iterator[tuple[str, Json]]:
        for name in sorted(glob.glob("*.json", root_dir=folder)):
            if isinstance(data := load_file(os.path.join(folder, name)), dict):
                yield name.removesuffix(".json"), data
            else:
                self.report("a document that is torn or not JSON")


def find(root: str, scan: Scan) -> Iterator[Source]:
    stores = list(databases(root, scan, "opencode*.db"))
    files = list(scan.logs(root, "storage/session/*/*.json"))
    migrated = held_ids(stores, "id", "session", "session_v2") if files else ()
    yield from stores
    for file in files:
        if file.key not in migrated:
            yield file._replace(companions=(os.path.join(root, "storage", "message", file.key),))


def read(source: Source, cursor: bytes | None) -> Iterator[Batch]:
    return (Files if source.path.endswith(".json") else OpenCodeReader).read(source, cursor)


AGENT = Agent(
    "opencode",
    "OpenCode",
    roots=lambda home: places(data_folder(home, "opencode"), home, "OPENCODE_DB"),
    find=find,
    read=read,
    tested="program",
    launch=LaunchForms(("opencode", "--prompt", "{prompt}"), unattended=True),
    resume=("opencode", "-s", "{id}"),
    rule_files=("AGENTS.md", "CLAUDE.md"),
    profile=Profile("XDG_DATA_HOME", ("opencode",)),
)
