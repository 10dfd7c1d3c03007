"""Amp: the threads that older versions kept locally, and exported ones."""

import os

from sessions.indexers.base.agent import Agent
from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.editors import folder_in
from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home
from sessions.indexers.base.tools import Tool, brief, text_of, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.model.events import Kind, Status

TOOLS = {
    "Bash": Tool(Kind.COMMAND, "cmd", folder="cwd"),
    "shell_command": Tool(Kind.COMMAND, "command", folder="workdir"),
    "Read": Tool(Kind.READ, "path"),
    "read_file": Tool(Kind.READ, "path"),
    "create_file": Tool(Kind.EDIT, "path", "content"),
    "edit_file": Tool(Kind.EDIT, "path", "new_str", "old_str"),
    "todo_write": Tool(Kind.TODOS, "todos", "content"),
    "Task": Tool(Kind.SUBAGENT, "prompt"),
    "skill": Tool(Kind.SKILL, "name"),
}
_ENDINGS = {
    "done": Status.OK,
    "error": Status.ERROR,
    "cancelled": Status.INTERRUPTED,
    "rejected-by-user": Status.REFUSED,
}
_UNFINISHED = ("in-progress", "queued", "blocked-on-user")
_NO_EXIT_CODE = -1


class ThreadReader(DocumentReader):
    def tell(self, document: Json) -> None:
        started = seconds(document.get("created"))
        writer = EventWriter(self.session(self.source.key), TOOLS, time=started)
        writer.info.title = document.get("title", "")
        self.attempt(_locate, writer, document)
        # A thread that lives on the server leaves a stub with no messages.
        messages = document.get("messages") or []
        for index, message in enumerate(messages):
            if index and index == len(messages) - 1:
                self.attempt(_move_to_end, writer, document)
            self.attempt(self._message, writer, message, f"message{index}")

    def _message(self, writer: EventWriter, message: Json, key: str) -> None:
        usage = message.get("usage") or {}
        logged_time = usage.get("timestamp") or (message.get("meta") or {}).get("sentAt")
        writer.time = seconds(logged_time) or writer.time
        content = message["content"]
        blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
        match message["role"]:
            case "user":
                for block in blocks:
                    if block["type"] == "tool_result":
                        self.attempt(_result, writer, block)
                writer.prompt(key, words_of(blocks))
            case "assistant":
                _count(writer, usage, key)
                for index, block in enumerate(blocks):
                    _say_or_call(writer, block, numbered(key, index))
            case "info":
                writer.say(Kind.CONTEXT, key, text_of(blocks), name="info")
            case role:
                pass_over(self.report, role, message)


def _locate(writer: EventWriter, thread: Json) -> None:
    initial = (thread.get("env") or {}).get("initial") or {}
    for tree in initial.get("trees") or ():
        writer.info.cwd = writer.info.cwd or folder_in(tree.get("uri"))


def _move_to_end(writer: EventWriter, thread: Json) -> None:
    """Move the clock to the thread's end. In older threads only the traces tell when that is."""
    traces = (thread.get("meta") or {}).get("traces") or ()
    ends = [seconds(trace.get("endTime")) or 0 for trace in traces]
    writer.time = max([writer.time or 0, *ends]) or None


def _count(writer: EventWriter, usage: Json, key: str) -> None:
    if not usage:
        return
    writer.info.model = usage.get("model") or writer.info.model
    fresh = usage.get("inputTokens") or 0
    written = usage.get("cacheCreationInputTokens") or 0
    if writer.info.model.startswith("gpt-"):  # Their uncached input is logged as a cache write.
        fresh += written
        written = 0
    writer.spend(
        call_id=key,
        fresh=fresh,
        cache_read=usage.get("cacheReadInputTokens"),
        cache_write=written,
        output=usage.get("outputTokens"),
    )


def _say_or_call(writer: EventWriter, block: Json, key: str) -> None:
    if block["type"] == "tool_use":
        writer.call(block["id"], block["name"], block.get("input"), key)
    elif block["type"] == "thinking":
        writer.say(Kind.THINKING, key, block.get("thinking"))
    else:
        writer.say(Kind.REPLY, key, block.get("text"))


def _result(writer: EventWriter, block: Json) -> None:
    call = writer.waiting(block.get("toolUseID") or block["tool_use_id"])
    run = block.get("run") or {"result": text_of(block.get("content"))}
    if call is None or run.get("status") in _UNFINISHED:
        return
    result = run.get("result")
    status = Status.ERROR if block.get("is_error") else _ENDINGS.get(run.get("status", ""))
    code = result.get("exitCode") if isinstance(result, dict) else None
    output = _shown(result) or text_of((run.get("error") or {}).get("message"))
    writer.finish(call, output, status or Status.OK, None if code == _NO_EXIT_CODE else code)
    record_answers(writer, call, result)


def _shown(result: object) -> str:
    if isinstance(result, dict):
        for name in ("output", "content", "diff"):
            if name in result:
                return text_of(result[name])
    return text_of(result) or brief(result)


def roots(home: Home) -> list[str]:
    usual = os.path.join(home.folder("XDG_DATA_HOME", ".local", "share"), "amp")
    return [os.path.join(home.named("AMP_DATA_HOME") or usual, "threads")]


AGENT = Agent(
    "amp",
    "Amp",
    roots=roots,
    find=lambda root, scan: scan.logs(root, "*.json"),
    read=ThreadReader.read,
    tested="source",
    resume=("amp", "threads", "continue", "{id}"),
)
