"""Baidu Comate. A session is one document, whose long values lie in files of their own."""

import os
import re
from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.agent import Agent
from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, loads, read_text
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.base.tools import Tool, text_of, words_of
from sessions.model.events import Event, FileChange, Kind, Status

_NAMED_TWICE = {
    ("run_command", "Bash"): Tool(Kind.COMMAND, "command"),
    ("read_file", "Read"): Tool(Kind.READ, "file_path"),
    ("write_file", "Write"): Tool(Kind.EDIT, "file_path", "content"),
    ("edit_file", "Edit"): Tool(Kind.EDIT, "file_path", "new_string", "old_string"),
    ("delete_file", "Delete"): Tool(Kind.EDIT, "file_path"),
    ("todo_write", "TodoWrite"): Tool(Kind.TODOS, "todos", "content"),
}
TOOLS = {name: tool for names, tool in _NAMED_TWICE.items() for name in names}
_SESSION_FILE = re.compile(r"chat_session_([\w-]+)")
_BLOB = re.compile(r"sha256:([0-9a-f]+)")
_ENDINGS = {
    "executed": Status.OK,
    "failed": Status.ERROR,
    "cancelled": Status.INTERRUPTED,
    "hook_denied": Status.REFUSED,
}
_SPEECH = {"TEXT": Kind.REPLY, "REASON": Kind.THINKING}


class ComateReader(DocumentReader):
    def tell(self, document: Json) -> None:
        writer = EventWriter(
            self.session(self.source.key), TOOLS, time=seconds(document.get("ctime"))
        )
        writer.info.title = document.get("title", "")
        writer.info.cwd = document.get("workspaceDirectory", "")
        for message in self._whole(document["messages"]):
            self.attempt(self._message, writer, message)

    def _whole(self, value: Any) -> Any:
        """The value with each blob's text in its place."""
        if isinstance(value, list):
            return [self._whole(item) for item in value]
        if not isinstance(value, dict):
            return value
        if blob := _BLOB.fullmatch(str(value.get("$blob"))):
            store, name = os.path.split(self.source.path)
            folder = os.path.join(store, "blobs", f"{name}.d")
            return read_text(os.path.join(folder, blob[1])) or read_text(
                os.path.join(folder, ".trash", blob[1])
            )
        return {name: self._whole(item) for name, item in value.items()}

    def _message(self, writer: EventWriter, message: Json) -> None:
        if message["role"] == "user":
            writer.prompt(
                message.get("id"),
                (message.get("payload") or {}).get("query") or words_of(message.get("content")),
            )
            return
        writer.time = seconds(message.get("completedAt")) or writer.time
        for model in (message.get("modelUsage") or {}).get("models") or ():
            writer.info.model = model.get("modelId", "")
            writer.spend(
                whole_input=model.get("promptTokens"),
                cache_read=model.get("cacheReadTokens"),
                output=model.get("completionTokens"),
            )
        fullness = message.get("tokenUsage") or {}
        writer.recorder.memory.context = fullness.get("contextUsed", 0)
        writer.info.context_window = fullness.get("contextLimit", writer.info.context_window)
        steps = message.get("elements") or [
            {"id": message.get("id"), "type": "TEXT", "content": message.get("content")}
        ]
        self._walk(writer, steps, bool(message.get("discard")))

    def _walk(self, writer: EventWriter, elements: list[Json], discarded: bool) -> None:
        for element in elements:
            self.attempt(self._element, writer, element, discarded)

    def _element(self, writer: EventWriter, element: Json, discarded: bool) -> None:
        kind = element.get("type")
        key = element.get("id")
        event = None
        discarded = discarded or bool(element.get("discard"))
        if kind in _SPEECH:
            event = writer.say(_SPEECH[kind], key, text_of(element.get("content")))
        elif kind == "EXCEPTION":
            event = writer.failure(key, text_of(element.get("content")))
        elif kind == "TOOL":
            event = self._tool(writer, element)
        else:
            self._walk(writer, element.get("children") or [], discarded)
        if event:
            event.undone = discarded

    def _tool(self, writer: EventWriter, element: Json) -> Event | None:
        key = element.get("id")
        name = element["toolName"]
        arguments = element.get("params") or {}
        result = element.get("result") or {}
        status = _ENDINGS.get(element.get("toolState", ""))
        metadata = result.get("metadata") or {}
        if name == "compress_message":  # The summary stays on the server.
            return writer.compaction(key, "") if status is Status.OK else None
        if name == "create_goal":
            return writer.goal(key, arguments["objective"], Status.RUNNING)
        if isinstance(arguments.get("todos"), str):
            arguments["todos"] = loads(arguments["todos"])
        call = writer.call(key, name, arguments)
        if name in ("delete_file", "Delete") and call.changes:
            call.changes = [FileChange(call.text, "delete")]
        elif name in ("delegate_subagent", "Agent"):
            child = EventWriter(
                self.session(f"{self.source.key}:{call.key}"), TOOLS, time=writer.time
            )
            child.info.parent = writer.info.id
            child.info.relation = "subagent"
            child.info.cwd = writer.info.cwd
            call.kind = Kind.SUBAGENT
            call.child = child.info.id
            child.prompt("task", call.text)
            self._walk(child, element.get("children") or [], discarded=False)
        if status:
            output = text_of(metadata.get("output") or result.get("output") or element.get("error"))
            writer.finish(call, output, status, metadata.get("exitCode"))
            record_answers(writer, call)
        return call


def find(root: str, scan: Scan) -> Iterator[Source]:
    names = {entry.name for entry in scan.entries(root)}
    for name in filter(None, map(_SESSION_FILE.fullmatch, sorted(names))):
        if f"{name[0]}.deleted" not in names:
            yield Source(name[1], os.path.join(root, name[0]))


AGENT = Agent(
    "comate",
    "Comate",
    roots=lambda home: [os.path.join(home.path, ".comate-engine", "store")],
    find=find,
    read=ComateReader.read,
    tested="source",
)
