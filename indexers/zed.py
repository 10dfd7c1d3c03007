"""Zed's own agent. A thread is one document in a row, and its messages have no time."""

import os
import re

from sessions.indexers.base.agent import Agent
from sessions.indexers.base.database import DatabaseReader, Progress, databases
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home
from sessions.indexers.base.tools import Tool, text_of
from sessions.model.events import FileChange, Kind, Status

TOOLS = {
    "terminal": Tool(Kind.COMMAND, "command"),
    "read_file": Tool(Kind.READ, "path"),
    "edit_file": Tool(Kind.EDIT, "path", "new_text", "old_text", "edits"),
    "write_file": Tool(Kind.EDIT, "path", "content"),
    "delete_path": Tool(Kind.EDIT, "path"),
}
_THREAD = "summary updated_at created_at data_type data parent_id folder_paths"
_FAILED = re.compile(r'Command ".*?" failed with exit code (-?\d+)\.\s*', re.DOTALL)


class Threads(DatabaseReader[Progress]):
    def marks(self) -> dict[str, str]:
        return self.database.marks(
            "SELECT id, updated_at, summary, length(data) FROM threads ORDER BY 2 DESC"
        )

    def tell(self, session_id: str, progress: Progress) -> None:
        [row] = self.database.records("threads", _THREAD, "WHERE id = ?", session_id)
        thread = self.database.decode(row["data"], packed=row["data_type"] == "zstd")
        messages = thread["messages"]
        self.start_over(session_id)
        writer = EventWriter(self.session(session_id), TOOLS)
        info = writer.info
        info.title = row.get("summary", "")
        info.cwd = row.get("folder_paths", "").partition("\n")[0]
        info.parent = row.get("parent_id", "")
        info.relation = "subagent" if row.get("parent_id") else ""
        info.model = (thread.get("model") or {}).get("model", "")
        self.attempt(_count, writer, thread)
        for index, message in enumerate(messages):
            moment = (
                row.get("created_at")
                if index == 0
                else row["updated_at"]
                if index == len(messages) - 1
                else None
            )
            writer.time = seconds(moment)
            if isinstance(message, dict):
                self.attempt(
                    _older_message if "segments" in message else _message,
                    writer,
                    message,
                    f"message{index}",
                )


def _count(writer: EventWriter, thread: Json) -> None:
    """A thread has a running total, or else an entry for each request."""
    total = thread.get("cumulative_token_usage") or {}
    if any(total.values()):
        writer.recorder.spend_in_all(**_counts(total))
        return
    requests = thread.get("request_token_usage") or {}
    if isinstance(requests, list):  # The oldest threads have no ids for them.
        requests = dict(enumerate(requests, 1))
    for request, usage in requests.items():
        writer.spend(call_id=request, **_counts(usage))
    writer.recorder.memory.context = 0


def _counts(usage: Json) -> Json:
    return {
        "fresh": usage.get("input_tokens"),
        "cache_read": usage.get("cache_read_input_tokens"),
        "cache_write": usage.get("cache_creation_input_tokens"),
        "output": usage.get("output_tokens"),
    }


def _message(writer: EventWriter, message: Json, key: str) -> None:
    if user := message.get("User"):
        writer.prompt(user.get("id") or key, _text(user["content"]))
    elif "Compaction" in message:
        writer.compaction(key, text_of(message["Compaction"].get("Summary")))
    elif agent := message.get("Agent"):
        for index, block in enumerate(agent["content"]):
            if call := block.get("ToolUse"):
                _call(writer, call, key)
            elif "Thinking" in block:
                writer.say(Kind.THINKING, f"{key}.{index}", block["Thinking"]["text"])
            else:
                writer.say(Kind.REPLY, f"{key}.{index}", block.get("Text"))
        for call_id, result in (agent.get("tool_results") or {}).items():
            _result(writer, call_id, result)


def _older_message(writer: EventWriter, message: Json, key: str) -> None:
    for index, segment in enumerate(message["segments"]):
        if message["role"] == "user":
            writer.prompt(f"{key}.{index}", segment.get("text"))
        elif message["role"] == "assistant":
            writer.say(
                Kind.REPLY if segment["type"] == "text" else Kind.THINKING,
                f"{key}.{index}",
                segment.get("text"),
            )
    for call in message.get("tool_uses") or ():
        _call(writer, call, key)
    for result in message.get("tool_results") or ():
        _result(writer, result["tool_use_id"], result)


def _call(writer: EventWriter, logged: Json, key: str) -> None:
    arguments = logged.get("input")
    if isinstance(arguments, dict) and arguments.keys() == {"type", "value"}:
        arguments = arguments["value"]
    call = writer.call(logged["id"], logged["name"], arguments, key)
    if call.name == "delete_path" and call.changes:
        call.changes = [FileChange(call.text, "delete")]


def _result(writer: EventWriter, call_id: str, result: Json) -> None:
    """Success has no mark that is known for sure, so its exit code stays unknown."""
    output = _text(result.get("content"))
    status = Status.ERROR if result.get("is_error") else Status.OK
    if failed := _FAILED.match(output):
        writer.result(call_id, output[failed.end() :], status, int(failed[1]))
    else:
        writer.result(call_id, output, status)


def _text(content: object) -> str:
    blocks = content if isinstance(content, list) else [content]
    return text_of([block.get("Text") if isinstance(block, dict) else block for block in blocks])


def roots(home: Home) -> list[str]:
    folders = (
        os.path.join(home.folder("XDG_DATA_HOME", ".local", "share"), "zed"),
        os.path.join(home.path, "Library", "Application Support", "Zed"),
        os.path.join(home.folder("LOCALAPPDATA", "AppData", "Local"), "Zed"),
    )
    return [os.path.join(folder, "threads") for folder in folders]


AGENT = Agent(
    "zed",
    "Zed",
    roots,
    lambda root, scan: databases(root, scan, "threads.db"),
    Threads.read,
    tested="source",
)
