"""Zed's own agent. A thread is one document in a row, and its messages have no time."""

import os
import re
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent
from sessions.indexers.base.database import DatabaseReader, Progress, databases
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home
from sessions.indexers.base.tools import Tool, brief, text_of
from sessions.model.events import IMAGE, FileChange, Kind, Status

TOOLS = {
    "terminal": Tool(Kind.COMMAND, "command"),
    "read_file": Tool(Kind.READ, "path"),
    "edit_file": Tool(Kind.EDIT, "path", "new_text", "old_text", "edits"),
    "write_file": Tool(Kind.EDIT, "path", "content"),
    "delete_path": Tool(Kind.EDIT, "path"),
    "spawn_agent": Tool(Kind.SUBAGENT, "message"),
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
        snapshot = thread.get("initial_project_snapshot") or {}
        for worktree in snapshot.get("worktree_snapshots") or ():
            info.cwd = info.cwd or worktree.get("worktree_path", "")
        times = {len(messages) - 1: seconds(row["updated_at"])}
        if started := seconds(row.get("created_at") or snapshot.get("timestamp")):
            times[0] = started
        for index, message in enumerate(messages):
            writer.time = times.get(index)
            if isinstance(message, dict):
                self.attempt(self._take, writer, message, f"message{index}")

    def _take(self, writer: EventWriter, message: Json, key: str) -> None:
        if "segments" in message:
            _older_message(writer, message, key)
        elif message.keys() & {"User", "Agent", "Compaction"}:
            _message(writer, message, key)
        else:
            self.report("a message of an unknown type")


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
        writer.prompt(user.get("id") or key, _typed(user["content"]))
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


def _typed(content: list[Json]) -> str:
    """The person's words. A prompt may be only a picture, or only the mention of a file."""
    text = _text(content)
    if text.strip():
        return text
    if any("Image" in block for block in content):
        return IMAGE
    return "\n".join(
        f"@{brief(block['Mention'].get('uri'))}" for block in content if "Mention" in block
    )


def _text(content: object) -> str:
    blocks = content if isinstance(content, list) else [content]
    return text_of([block.get("Text") if isinstance(block, dict) else block for block in blocks])


def roots(home: Home) -> Iterator[str]:
    for folder in home.data_folders():
        is_linux = os.path.basename(folder) not in ("Application Support", "Local")
        yield os.path.join(folder, "zed" if is_linux else "Zed", "threads")


AGENT = Agent(
    "zed",
    "Zed",
    roots=roots,
    find=lambda root, scan: databases(root, scan, "threads.db"),
    read=Threads.read,
    tested="source",
)
