"""Turns a conversation's items, which are shaped like the Responses API's, into events."""

from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.record_index import RecordIndex
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, Report, loads
from sessions.indexers.base.tools import Tool, text_of, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.model.events import Event, Kind, Status

TOOLS = {
    "sys_os_shell": Tool(Kind.COMMAND, "command"),
    "sys_os_read": Tool(Kind.READ, "path"),
    "sys_os_write": Tool(Kind.EDIT, "path", "content"),
    "sys_os_edit": Tool(Kind.EDIT, "path", "newText", "oldText", "edits"),
    "sys_session_send": Tool(Kind.SUBAGENT, "input"),
    # Those of Claude Code, when Omnigent wraps it.
    "Read": Tool(Kind.READ, "file_path"),
    "Write": Tool(Kind.EDIT, "file_path", "content"),
    "Edit": Tool(Kind.EDIT, "file_path", "new_string", "old_string"),
    "TodoWrite": Tool(Kind.TODOS, "todos", "content"),
}
# Older databases have the names, and newer ones the numbers.
_TYPES = {
    1: "message",
    2: "function_call",
    3: "function_call_output",
    4: "reasoning",
    5: "error",
    6: "compaction",
    7: "native_tool",
    8: "resource_event",
    9: "routing_decision",
    10: "slash_command",
    11: "terminal_command",
}
_FAILED = (4, "failed")
_RUNNER_NOTE = "[System:"


def as_id(value: object) -> str:
    """An id as Omnigent shows it. Newer databases hold its 16 bytes."""
    return value.hex() if isinstance(value, bytes) else str(value or "")


class ItemConverter:
    def __init__(self, writer: EventWriter, report: Report) -> None:
        self._writer = writer
        self._report = report
        self._index = RecordIndex()
        self._typed_command: Event | None = None  # The person's own, until its output comes.

    def take(self, row: Json, data: Json) -> None:
        key = as_id(row.get("id")) or f"item{row['position']}"
        self._writer.time = seconds(row.get("created_at"))
        self._index.add(key, [self._event(row, data, key)])

    def _event(self, row: Json, data: Json, key: str) -> Event | None:
        writer = self._writer
        kind = _TYPES.get(row["type"], row["type"])
        match kind:
            case "message":
                return self._message(data, key)
            case "function_call":
                return writer.call(data["call_id"], data["name"], _arguments(data), key)
            case "function_call_output":
                self._result(data, failed=row.get("status") in _FAILED)
            case "reasoning":
                thought = text_of(data.get("content")) or text_of(data.get("summary"))
                return writer.say(Kind.THINKING, key, thought)
            case "error":
                return writer.failure(key, data.get("message") or data.get("code"))
            case "compaction":
                kept_from = self._index.key_after(data.get("last_item_id"))
                return writer.compaction(key, text_of(data.get("summary")), kept_from=kept_from)
            case "slash_command":
                return writer.prompt(key, f"/{data['name']} {data.get('arguments') or ''}")
            case "terminal_command":
                return self._terminal(data, key)
            case _ if kind not in _TYPES.values():
                pass_over(self._report, kind, data)
        return None

    def _message(self, data: Json, key: str) -> Event | None:
        writer = self._writer
        if data["role"] == "assistant":
            reply = writer.say(Kind.REPLY, key, text_of(data.get("content")))
            if data.get("interrupted"):
                writer.interrupt(f"{key}.interrupt")
            return reply
        text = words_of(data.get("content"))
        if data.get("is_meta") or data["role"] != "user" or text.startswith(_RUNNER_NOTE):
            return writer.say(Kind.CONTEXT, key, text, name="injected")
        return writer.prompt(key, text)

    def _result(self, data: Json, failed: bool) -> None:
        call = self._writer.waiting(data["call_id"])
        if call is None:
            return
        output = text_of(data.get("output"))
        result = loads(output)
        result = result if isinstance(result, dict) else {}
        status = Status.ERROR if failed or result.get("error") else Status.OK
        if result.get("timed_out"):
            status = Status.INTERRUPTED
        if "stdout" in result:
            output = text_of([result["stdout"], result.get("stderr")])
        output = output or text_of(result.get("error"))
        if call.kind is Kind.READ:
            output = text_of(result.get("content")) or output
        self._writer.finish(call, output, status, result.get("exit_code"))
        record_answers(self._writer, call)

    def _terminal(self, data: Json, key: str) -> Event | None:
        if data["kind"] == "input":
            line = text_of(data.get("input"))
            self._typed_command = self._writer.say(Kind.COMMAND, key, line, by_user=True)
            return self._typed_command
        if self._typed_command:
            self._writer.finish(
                self._typed_command, text_of([data.get("stdout"), data.get("stderr")])
            )
            self._typed_command = None
        return None


def _arguments(call: Json) -> object:
    """A subagent's task is `args`, or the `input` in that."""
    arguments = loads(text_of(call.get("arguments"))) or call.get("arguments")
    if call["name"] != "sys_session_send" or not isinstance(arguments, dict):
        return arguments
    task = arguments.get("args")
    return task if isinstance(task, dict) else {"input": task}
