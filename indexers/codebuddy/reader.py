"""CodeBuddy's log: flat items, one for each message, call and result."""

import re
from pathlib import Path

from msgspec import field

from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.events import EventWriter, cut_ending, numbered
from sessions.indexers.base.reader import LineReader, State
from sessions.indexers.base.record_index import RecordIndex
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.seen import Seen
from sessions.indexers.base.tools import Tool, text_of, todo, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.indexers.families.transcript.files import saved_output
from sessions.model.events import Event, Kind, Status

TOOLS = {
    "Bash": Tool(Kind.COMMAND, "command"),
    "PowerShell": Tool(Kind.COMMAND, "command"),
    "Read": Tool(Kind.READ, "file_path"),
    "Write": Tool(Kind.EDIT, "file_path", "content"),
    "Edit": Tool(Kind.EDIT, "file_path", "new_string", "old_string"),
    "MultiEdit": Tool(Kind.EDIT, "file_path", "new_string", "old_string", "edits"),
    "TodoWrite": Tool(Kind.TODOS, "todos", "content"),
    "Agent": Tool(Kind.SUBAGENT, "prompt"),
    "Task": Tool(Kind.SUBAGENT, "prompt"),
    "Skill": Tool(Kind.SKILL, "skill"),
    "ExitPlanMode": Tool(Kind.PLAN, "plan"),
}
_TASK_TOOLS = ("TaskCreate", "TaskUpdate")
_REMINDER = re.compile(
    r"<(system-reminder|local-command-stdout|task-notification|teammate-message)\b[^>]*>(.*?)</\1>",
    re.DOTALL,
)
_COMMAND = re.compile(
    r"<command-name>(.*?)</command-name>(?:.*?<command-args>(.*?)</command-args>)?", re.DOTALL
)
_HINT = '\n<system-reminder data-role="tool-hint">'
_QUERY = re.compile(r"</?user_query>")
_STREAM = re.compile(r"(?:\AStdout|^Stderr): (?:\(empty\)\n?)?", re.MULTILINE)
_ENDING = re.compile(r"^Exit Code: .*\nSignal: .*(?:\nWall Time: .*)?\s*\Z", re.MULTILINE)
_SAVED = re.compile(r"<persisted-output>\n.*Full output saved to: (.+)")
_AGENT_ID = re.compile(r"\[Agent ID: ([\w-]+)\]\s*\Z")


class ItemState(State):
    record_index: RecordIndex = field(default_factory=RecordIndex, name="trail")
    calls: Seen = field(default_factory=Seen)
    last_task_call: str = ""


class ItemReader(LineReader[ItemState]):
    state_type = ItemState

    def take(self, record: Json) -> None:
        writer = EventWriter(
            self.session(self.source.key), TOOLS, self.line, seconds(record.get("timestamp"))
        )
        info = writer.info
        provided = record.get("providerData") or {}
        if not info.cwd:
            info.cwd = record.get("cwd", "")
            if (folder := Path(self.source.path).parent).name == "subagents":
                info.parent = folder.parent.name
                info.relation = "subagent"
        if usage := provided.get("usage"):
            info.model = provided.get("model") or info.model
            details = usage.get("inputTokensDetails") or ()
            writer.spend(
                call_id=provided.get("messageId") or record.get("id"),
                whole_input=usage.get("inputTokens"),
                cache_read=sum(detail.get("cached_tokens") or 0 for detail in details),
                output=usage.get("outputTokens"),
            )
        events = self._events(writer, record, provided)
        if "id" in record:
            self.state.record_index.add(record["id"], events)

    def _events(self, writer: EventWriter, record: Json, provided: Json) -> list[Event | None]:
        key = record.get("id")
        match record["type"]:
            case "message" if record["role"] == "user":
                return self._user(writer, record, provided)
            case "message" if provided.get("error"):
                return [writer.failure(key, text_of(record.get("content")))]
            case "message" if record["role"] == "assistant":
                return [writer.say(Kind.REPLY, key, text_of(record.get("content")))]
            case "reasoning":
                text = text_of(record.get("rawContent") or record.get("content"))
                return [writer.say(Kind.THINKING, key and f"{key}.thought", text)]
            case "function_call":
                if self.state.calls.again(key, record["callId"], record.get("timestamp")):
                    return []
                call = writer.call(record["callId"], record["name"], record.get("arguments"), key)
                if call.name in _TASK_TOOLS:
                    self.state.last_task_call = call.key
                return [call]
            case "function_call_result" | "function_call_output":
                ended = _result(writer, record, self.source.path)
                # Parallel calls may end in any order.
                if ended and ended.name in _TASK_TOOLS and ended.todos:
                    writer.recorder.amend(self.state.last_task_call, todos=ended.todos)
            case "goal-progress":
                return [writer.goal(key, record["condition"], Status.RUNNING)]
            case "goal-result":
                return [
                    writer.goal(
                        key,
                        record["condition"],
                        Status.OK if record.get("ok") else Status.INTERRUPTED,
                    )
                ]
            case "custom-title":
                writer.info.title = record["customTitle"]
            case "ai-title":
                writer.info.title = writer.info.title or record["aiTitle"]
            case kind:
                pass_over(self.report, kind, record)
        return []

    def _user(self, writer: EventWriter, record: Json, provided: Json) -> list[Event | None]:
        key = record.get("id")
        if key in self.state.record_index.keys:  # Written again, which is no return to its parent.
            return []
        text = words_of(record.get("content"))
        if provided.get("isCompacted"):
            trigger = "manual" if provided.get("compactionTrigger") == "manual" else "auto"
            return [
                writer.compaction(
                    key, text, trigger=trigger, tokens_before=provided.get("contextTokens")
                )
            ]
        injected = "\n".join(body for _, body in _REMINDER.findall(text))
        typed = _QUERY.sub("", _REMINDER.sub("", text))
        if provided.get("isMeta") or provided.get("isCompactInternal"):
            injected = text
            typed = ""
        elif command := _COMMAND.search(typed):
            typed = f"/{command[1].lstrip('/')} {command[2] or ''}"
        elif typed.strip() and (
            abandoned := self.state.record_index.go_back_to(record.get("parentId"))
        ):
            writer.recorder.undo_from(abandoned)
        return [
            writer.say(Kind.CONTEXT, numbered(key, 1), injected, name="reminder"),
            writer.prompt(key, typed),
        ]


def _result(writer: EventWriter, record: Json, log: str) -> Event | None:
    call = writer.waiting(record["callId"])
    if call is None:
        return None
    result = (record.get("providerData") or {}).get("toolResult") or {}
    output = text_of(record.get("output")).partition(_HINT)[0]
    raw = result["rawResponse"] if isinstance(result.get("rawResponse"), dict) else {}
    status = (
        Status.ERROR
        if result.get("error") or raw.get("is_error") or output.startswith("Error:")
        else Status.OK
    )
    if raw.get("interrupted"):
        status = Status.INTERRUPTED
    elif record.get("status") == "incomplete":
        status = Status.REFUSED
    if call.kind is Kind.COMMAND and (saved := _SAVED.match(output)):
        output = saved_output(log, saved[1]) or output
    elif call.kind is Kind.COMMAND:
        output = _STREAM.sub("", cut_ending(_ENDING, output)[0], 2)
    elif call.kind is Kind.SUBAGENT:
        output, named = cut_ending(_AGENT_ID, output)
        call.child = (result.get("subAgent") or {}).get("sessionId") or (named[1] if named else "")
    elif call.name in _TASK_TOOLS and "todos" in raw:
        call.kind = Kind.TODOS
        call.text = ""
        call.todos = [todo(item.get("content"), item.get("status")) for item in raw["todos"]]
    writer.finish(call, output, status, raw.get("exitCode"))
    record_answers(writer, call)
    return call
