"""Devin's database: OpenAI's chat messages, as the nodes of a tree."""

import math
import os

from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.database import DatabaseReader, Progress
from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, load_file
from sessions.indexers.base.tools import Tool, text_of, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.indexers.devin import chains
from sessions.indexers.devin.chains import Node
from sessions.model.events import Event, Kind, Status

TOOLS = {
    "exec": Tool(Kind.COMMAND, "command"),
    "read": Tool(Kind.READ, "file_path"),
    "notebook_read": Tool(Kind.READ, "notebook_path"),
    "write": Tool(Kind.EDIT, "file_path", "content"),
    "edit": Tool(Kind.EDIT, "file_path", "new_string", "old_string"),
    "notebook_edit": Tool(Kind.EDIT, "notebook_path", "new_source", "old_source"),
    "todo_write": Tool(Kind.TODOS, "todos", "content"),
}
_SESSION = "id title working_directory model last_activity_at main_chain_id hidden"
_NODE = "node_id parent_node_id chat_message metadata created_at"


class DevinReader(DatabaseReader[Progress]):
    def marks(self) -> dict[str, str]:
        if not self.database.columns("message_nodes"):  # The tables come with the first session.
            return {}
        sessions = self.database.records("sessions", _SESSION, "ORDER BY rowid DESC")
        self._sessions = {str(row.get("id")): row for row in sessions if not row.get("hidden")}
        nodes = self.database.marks("SELECT session_id, count(*) FROM message_nodes GROUP BY 1")
        return {name: f"{row} {nodes.get(name)}" for name, row in self._sessions.items()}

    def fine_mark(self, session_id: str) -> str:
        trajectory = self._trajectory_path(session_id)
        size = os.path.getsize(trajectory) if os.path.exists(trajectory) else 0
        return f"{len(self._shell_commands(session_id))} {size}"

    def tell(self, session_id: str, progress: Progress) -> None:
        nodes: list[Node] = []
        order = "WHERE session_id = ? ORDER BY node_id"
        for row in self.database.records("message_nodes", _NODE, order, session_id):
            self.attempt(self._add_node, nodes, row)
        if not nodes:
            return
        row = self._sessions[session_id]
        conversation = chains.sort_out(nodes, row.get("main_chain_id"))
        progress = self.start_over(session_id)
        writer = EventWriter(self.session(session_id), TOOLS)
        writer.info.title = row.get("title", "")
        writer.info.cwd = row.get("working_directory", "")
        writer.info.model = row.get("model", "")
        self._runs = {f"{session_id}:{run[0].key}": run for run in conversation.runs}
        progress.inner = list(self._runs)
        commands = self._shell_commands(session_id)
        for node in conversation.nodes:
            _tell_commands(writer, commands, before=node.time or 0)
            self.attempt(self._take, writer, node, node.key in conversation.undone)
        _tell_commands(writer, commands, before=math.inf)
        self.attempt(self._count, writer)
        for child_id, run in self._runs.items():
            self._tell_run(writer, child_id, run)

    def _add_node(self, nodes: list[Node], row: Json) -> None:
        message = self.database.decode(row["chat_message"])
        flags = (self.database.decode(row.get("metadata")) or {}) | (message.get("metadata") or {})
        node = Node(
            id=row["node_id"],
            parent=row.get("parent_node_id"),
            key=str(message.get("message_id") or f"node{row['node_id']}"),
            message=message,
            calls=chains.calls_in(message),
            time=seconds(row.get("created_at")),
            is_scaffolding=bool(flags.get("is_system_prefix")),
        )
        nodes.append(node)

    def _tell_run(self, parent: EventWriter, child_id: str, run: list[Node]) -> None:
        writer = EventWriter(self.session(child_id), TOOLS)
        writer.info.parent = parent.info.id
        writer.info.relation = "subagent"
        writer.info.cwd = parent.info.cwd
        for node in run:
            self.attempt(self._take, writer, node, False)

    def _take(self, writer: EventWriter, node: Node, undone: bool) -> None:
        message = node.message
        content = message.get("content")
        writer.time = node.time
        events: list[Event | None] = []
        match message["role"]:
            case "user":
                events = [writer.prompt(node.key, words_of(content))]
            case "assistant":
                events = self._assistant(writer, node)
            case "tool":
                _result(writer, message)
            case "system":
                events = [writer.say(Kind.CONTEXT, node.key, text_of(content), name="injected")]
            case role:
                pass_over(self.report, role, message)
        for event in filter(None, events):
            event.undone = undone

    def _assistant(self, writer: EventWriter, node: Node) -> list[Event | None]:
        thinking = node.message.get("thinking")
        if isinstance(thinking, dict):
            thinking = thinking.get("thinking") or thinking
        events = [
            writer.say(Kind.THINKING, numbered(node.key, 1), text_of(thinking)),
            writer.say(Kind.REPLY, node.key, text_of(node.message.get("content"))),
        ]
        for logged in node.calls:
            call = writer.call(logged.id, logged.tool, logged.arguments, node.key)
            if logged.tool == chains.SUBAGENT_TOOL:
                call.kind = Kind.SUBAGENT
                call.text = chains.task_in(logged.arguments)
                call.child = self._run_given(call.text)
            events.append(call)
        return events

    def _run_given(self, task: str) -> str:
        for child_id, run in self._runs.items():
            prompts = (node.message for node in run if node.message.get("role") == "user")
            if task in text_of(next(prompts).get("content")):
                return child_id
        return ""

    def _shell_commands(self, session_id: str) -> list[Json]:
        """What the person ran between turns, oldest first."""
        if not {"session_id", "is_shell"} <= self.database.columns("prompt_history"):
            return []
        chosen = "WHERE session_id = ? AND is_shell = 1 ORDER BY rowid"
        return self.database.records("prompt_history", "content timestamp", chosen, session_id)

    def _count(self, writer: EventWriter) -> None:
        """Record the tokens from the trajectory file, which only some sessions have."""
        trajectory = load_file(self._trajectory_path(writer.info.id)) or {}
        steps = [step for step in trajectory.get("steps") or () if step.get("metrics")]
        for index, step in enumerate(steps):
            writer.time = seconds(step.get("timestamp")) or writer.time
            writer.spend(
                call_id=f"step{step.get('step_id', index)}",
                model=step.get("model_name"),
                whole_input=step["metrics"].get("prompt_tokens"),
                cache_read=step["metrics"].get("cached_tokens"),
                output=step["metrics"].get("completion_tokens"),
            )
        if not steps and (totals := trajectory.get("final_metrics")):
            writer.recorder.spend_in_all(
                whole_input=totals.get("total_prompt_tokens"),
                cache_read=totals.get("total_cached_tokens"),
                output=totals.get("total_completion_tokens"),
            )

    def _trajectory_path(self, session_id: str) -> str:
        name = f"{os.path.basename(session_id)}.json"
        return os.path.join(os.path.dirname(self.source.path), "transcripts", name)


def _tell_commands(writer: EventWriter, commands: list[Json], before: float) -> None:
    while commands and (seconds(commands[0].get("timestamp")) or 0) < before:
        command = commands.pop(0)
        writer.time = seconds(command.get("timestamp"))
        writer.say(Kind.COMMAND, None, text_of(command.get("content")), by_user=True)


def _result(writer: EventWriter, message: Json) -> None:
    call = writer.waiting(message.get("tool_call_id"))
    if call is None:
        return
    extensions = (message.get("metadata") or {}).get("extensions") or {}
    ending = (extensions.get("chisel/terminal_output") or {}).get("exit") or {}
    failed = (extensions.get("chisel/tool_result_meta") or {}).get("success") is False
    status = Status.ERROR if failed else Status.OK
    writer.finish(call, text_of(message.get("content")), status, ending.get("exit_code"))
    record_answers(writer, call)
