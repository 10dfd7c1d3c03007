"""The chats of CodeBuddy's editor: an index for each, and a file for each message."""

import os
import re
from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, load_file, loads
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.base.tools import Tool, brief, tagged, text_of, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.model.events import Kind, Status

INDEX = "index.json"
TOOLS = {
    "execute_command": Tool(Kind.COMMAND, "command"),
    "read_file": Tool(Kind.READ, "filePath"),
    "write_to_file": Tool(Kind.EDIT, "filePath", "content"),
    "replace_in_file": Tool(Kind.EDIT, "filePath", "new_str", "old_str"),
    "todo_write": Tool(Kind.TODOS, "todos", "content"),
    "task": Tool(Kind.SUBAGENT, "prompt"),
}
_MAX_DEPTH = 3  # Folders for the user, the editor and the account may lie above `history`.
_NOT_HISTORY = ("Public", "check-point", "file-tree")  # The first holds the login.
_FOLDER = re.compile(r"Workspace Folder: *([^\r\n<]+)")
_INJECTED = re.compile(
    r"<(user_info|rules|project_context|additional_data|system[_-]reminder)\b.*?</\1>", re.DOTALL
)
_ENDINGS = {
    "error": Status.ERROR,
    "failed": Status.ERROR,
    "cancelled": Status.INTERRUPTED,
    "skipped": Status.REFUSED,
}


def find(folder: str, scan: Scan, depth: int = 0) -> Iterator[Source]:
    for entry in scan.entries(folder):
        if entry.name == "history":
            yield from map(_source, scan.glob(entry.path, f"*/*/{INDEX}"))
        elif depth < _MAX_DEPTH and entry.name not in _NOT_HISTORY and entry.is_dir():
            yield from find(entry.path, scan, depth + 1)


def _source(index: str) -> Source:
    chat = os.path.dirname(index)
    project_index = os.path.join(os.path.dirname(chat), INDEX)
    return Source(os.path.basename(chat), index, (os.path.join(chat, "messages"), project_index))


class EditorChatReader(DocumentReader):
    def tell(self, document: Json) -> None:
        writer = EventWriter(self.session(self.source.key), TOOLS)
        self.attempt(self._describe, writer)
        for listed in document["messages"]:
            self.attempt(self._message, writer, listed)

    def _describe(self, writer: EventWriter) -> None:
        project = load_file(self.source.companions[1]) or {}
        for chat in project.get("conversations") or ():
            if chat.get("id") == self.source.key:
                writer.info.title = chat.get("name", "")
                writer.info.model = chat.get("selectedModelId", "")
                writer.time = seconds(chat.get("createdAt"))

    def _message(self, writer: EventWriter, listed: Json) -> None:
        key = listed["id"]
        path = os.path.join(self.source.companions[0], f"{os.path.basename(key)}.json")
        record = load_file(path) if os.path.isfile(path) else None
        if record is None:
            self.report("a message whose file is missing or torn")
            return
        writer.time = seconds(record.get("createdAt")) or writer.time
        message = _decoded(record["message"])
        extra = _decoded(record.get("extra")) or {}
        content = message["content"]
        blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
        match record.get("role") or message.get("role"):
            case "user":
                _user(writer, key, blocks, extra)
            case "assistant":
                _assistant(writer, key, blocks, extra)
            case "tool":
                for block in blocks:
                    _result(writer, block)
            case role if role != "system":
                pass_over(self.report, role, message)


def _decoded(value: Any) -> Any:
    return loads(value) if isinstance(value, str) else value


def _user(writer: EventWriter, key: str, blocks: list[Json], extra: Json) -> None:
    sent = words_of(blocks)
    if not writer.info.cwd and (folder := _FOLDER.search(sent)):
        writer.info.cwd = folder[1].strip()
    typed = text_of(extra.get("sourceContentBlocks")) or tagged(sent, "user_query")
    writer.prompt(key, typed or _INJECTED.sub("", sent))


def _assistant(writer: EventWriter, key: str, blocks: list[Json], extra: Json) -> None:
    writer.info.model = extra.get("modelId") or extra.get("modelName") or writer.info.model
    if "lastStepInputTokens" in extra:
        writer.spend(
            call_id=key,
            whole_input=extra["lastStepInputTokens"],
            cache_read=extra.get("lastStepCachedInputTokens"),
            output=extra.get("lastStepOutputTokens"),
        )
    for index, block in enumerate(blocks):
        if block["type"] == "tool-call":
            arguments = block.get("args") or block.get("input") or {}
            if isinstance(arguments.get("todos"), str):
                arguments["todos"] = loads(arguments["todos"])
            writer.call(block["toolCallId"], block["toolName"], arguments, key)
        else:
            kind = Kind.REPLY if block["type"] == "text" else Kind.THINKING
            writer.say(kind, numbered(key, index), block.get("text") or block.get("thinking"))


def _result(writer: EventWriter, block: Json) -> None:
    call = writer.waiting(block["toolCallId"])
    if call is None:
        return
    outcome = block.get("result")
    if not isinstance(outcome, dict):
        outcome = {"result": outcome}
    result = outcome.get("result")
    if not isinstance(result, dict):
        result = {"content": result}
    status = _ENDINGS.get(outcome.get("status", ""), Status.OK)
    if status is Status.OK and (block.get("isError") or outcome.get("success") is False):
        status = Status.ERROR
    texts = [result.get(name) for name in ("stdout", "stderr", "content")]
    output = text_of([*texts, outcome.get("errorMessage")])
    if not output and call.kind in (Kind.TOOL, Kind.SUBAGENT):
        output = brief(result)
    writer.finish(call, output, status, result.get("exitCode"))
    record_answers(writer, call, result)
