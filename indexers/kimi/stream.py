"""What the readers of both Kimi generations share: their tools, and how a result reads."""

import re
from functools import cached_property
from typing import Any

from sessions.indexers.base.reader import LineReader, StateT
from sessions.indexers.base.recorder import Recorder
from sessions.indexers.base.records import loads
from sessions.indexers.base.tools import Tool, call_event, text_of
from sessions.model.events import Event, Kind, Status

TOOLS = {
    "Bash": Tool(Kind.COMMAND, "command"),
    "Shell": Tool(Kind.COMMAND, "command"),
    "Read": Tool(Kind.READ, "path"),
    "ReadFile": Tool(Kind.READ, "path"),
    "Write": Tool(Kind.EDIT, "path", "content"),
    "WriteFile": Tool(Kind.EDIT, "path", "content"),
    "Edit": Tool(Kind.EDIT, "path", "new_string", "old_string"),
    "StrReplaceFile": Tool(Kind.EDIT, "path", "new", "old", "edit"),
    "TodoList": Tool(Kind.TODOS, "todos", "title"),
    "SetTodoList": Tool(Kind.TODOS, "todos", "title"),
    "Agent": Tool(Kind.SUBAGENT, "prompt"),
    "Task": Tool(Kind.SUBAGENT, "prompt"),
    "Skill": Tool(Kind.SKILL, "skill"),
}
_EXIT = re.compile(
    r"\n?(?:<system>)?(?:ERROR: )?Command failed with exit code: (-?\d+)\.(?:</system>)?"
)
_SUCCESS = re.compile(r"(?:<system>)?Command executed successfully\.(?:</system>)?\n?")
_GIT_CONTEXT = re.compile(r"<git-context>.*?</git-context>\s*", re.DOTALL)


def _is_servers_error(call: Event) -> bool:
    """Whether an MCP call ran and failed. Its server may speak of a timeout or denial too."""
    return call.name.startswith("mcp__") and not re.search(r"\b(?:user|hook)\b", call.output[:300])


class KimiStream(LineReader[StateT]):
    time: float | None = None
    inherited = False

    @cached_property
    def own_id(self) -> str:
        return self.source.key.partition(":")[2].removesuffix(":main")

    @property
    def out(self) -> Recorder:
        return self.session(self.own_id)

    @property
    def spawner(self) -> str:
        return self.own_id.partition(":")[0] if ":" in self.own_id else ""

    def note(self, kind: Kind, text: str, name: str = "", path: str = "") -> Event:
        key = self.out.key(self.time, kind.value, text[:200])
        return self.out.put(
            Event(
                key,
                kind,
                text,
                line=self.line,
                time=self.time,
                name=name,
                path=path,
                inherited=self.inherited,
            )
        )

    def prompt(self, text: str) -> Event:
        return (
            self.note(Kind.TASK, _GIT_CONTEXT.sub("", text))
            if self.spawner
            else self.note(Kind.PROMPT, text)
        )

    def part(self, part: dict[str, Any]) -> None:
        if text := (part.get("text") or part.get("think") or "").strip():
            self.note(Kind.THINKING if "think" in part else Kind.REPLY, text)

    def call(self, key: str, name: str, arguments: Any) -> Event:
        arguments = loads(arguments) or arguments if isinstance(arguments, str) else arguments
        event = call_event(TOOLS, key, name, arguments, line=self.line, time=self.time)
        event.inherited = self.inherited
        if event.kind is Kind.COMMAND:
            event.cwd = arguments.get("cwd") or ""
        elif event.kind is Kind.EDIT and arguments.get("mode") == "append":
            event.changes[0].action = "update"
        return self.out.begin(event)

    def result(self, key: str, text: str, failed: bool) -> Event | None:
        event = self.out.end(key)
        if event is None:
            return None
        event.output = text
        event.ended = self.time
        event.status = Status.ERROR if failed else Status.OK
        is_own_shell = event.kind is Kind.COMMAND and not event.name.startswith("mcp__")
        if is_own_shell:
            self._ended(event)
        elif event.kind is Kind.SUBAGENT and (
            agent := re.search(r"^agent_id: (\S+)", text, re.MULTILINE)
        ):
            event.child = f"{self.spawner or self.own_id}:{agent[1]}"
            event.output = text.split("[summary]\n")[-1]
        elif event.kind in (Kind.TODOS, Kind.EDIT, Kind.SKILL) and not failed:
            event.output = ""
        if event.failed and event.exit_code is None and not _is_servers_error(event):
            stopped = re.search(
                r"interrupt|cancel|abort|timeout|timed out", text[-300:], re.IGNORECASE
            )
            if stopped:
                event.status = Status.INTERRUPTED
            elif is_own_shell or re.search(r"reject|denied|blocked", text[:300], re.IGNORECASE):
                event.status = Status.REFUSED
        return event

    def chat_message(self, message: dict[str, Any]) -> None:
        """The model's or a tool's message, as a context file or a migrated log holds it."""
        content = message.get("content") or []
        if message["role"] == "tool":
            text = text_of(content)
            failed = bool(message.get("isError")) or text.startswith("<system>ERROR")
            self.result(message.get("toolCallId") or message["tool_call_id"], text, failed)
            return
        parts = content if isinstance(content, list) else [{"text": content}]
        for part in parts:
            self.part(part)
        for call in message.get("toolCalls") or message.get("tool_calls") or ():
            function = call.get("function") or call
            self.call(call["id"], function["name"], function.get("arguments"))

    def _ended(self, command: Event) -> None:
        text = command.output
        if command.failed:
            if codes := _EXIT.findall(text):
                command.exit_code = int(codes[-1])
                command.output = _EXIT.sub("", text).lstrip("\n")
        elif "task_id:" in text[:200] and re.search(
            r"^status: (?:running|starting)", text, re.MULTILINE
        ):
            command.status = Status.RUNNING
            command.output = ""
            command.ended = None
        else:
            command.exit_code = 0
            command.output = _SUCCESS.sub("", text)
