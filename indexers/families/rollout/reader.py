"""Reads a thread: the history that it points to, then each of its own files in turn."""

from collections.abc import Callable, Iterator
from typing import Any

from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Log, Position, converted, load_file, records_in
from sessions.indexers.base.scan import Scan
from sessions.indexers.base.tools import brief, text_of, words_of
from sessions.indexers.families.rollout import calls, files, messages, responses
from sessions.indexers.families.rollout.shape import Record
from sessions.indexers.families.rollout.stream import RolloutStream
from sessions.model.batch import Batch
from sessions.model.events import Kind

_REPLAY_SECONDS = 10
_MAX_BASES = 64
_DATE_CHARS = 13  # Of a version 7 UUID.
_PASSED = frozenset(
    {
        "",
        "additional_tools",
        "compaction",
        "compaction_summary",
        "configuration_update",
        "context_compaction",
        "dynamic_tools_updated",
        "ghost_snapshot",
        "id_allocation",
        "inter_agent_communication",
        "inter_agent_communication_metadata",
        "realtime_item",
        "security_risk_score",
        "tool_search_call",
        "tool_search_output",
        "world_state",
    }
)


class RolloutReader(RolloutStream):
    def batches(self) -> Iterator[Batch]:
        if self.source.path.endswith(".json"):
            self._read_document()
            yield self.flush()
            return
        paths = [path for path in (self.source.path, *self.source.companions) if files.ids(path)[1]]
        if not all(self.log(path, files.ids(path)[1]).continues() for path in paths):
            self.restart()
        if not self.state.id:
            first = self._first_record(paths[0])
            if first is None:
                self.restart()
                list(Log(paths[0], Position(), self.report).records())  # To count what it holds.
                yield self.flush()
                return
            self._open(first)
        self.out = self.session(self.state.id)
        if not self.state.based:
            yield from self._read_bases(paths[0])
        for path in paths:
            self.other_log = "" if path == paths[0] else path
            yield from self.consume(self.log(path, files.ids(path)[1]))
        yield self.flush()

    def describe(self) -> None:
        if self.state.id:
            info = self.out.info
            info.title = files.titles(files.root_of(self.source.path)).get(info.id) or info.title

    def take(self, record: Record) -> None:
        state = self.state
        payload = record.payload or record
        self.record = record
        if payload.type == "task_started" or record.type == "turn_context":
            state.turn = payload.turn_id or state.turn
        if state.replaying and self._is_own(record, payload):
            state.replaying = False
        elif payload.type == "task_started" and self._is_parents(payload.turn_id or ""):
            state.replaying = True
        if record.type == "session_meta":
            self._meta(payload)
        elif self.inherited and self.out.info.relation == "subagent":
            self._skim(record, payload)
        elif record.type == "event_msg":
            self._shown(payload)
        elif payload.type == "message" or (payload.role and not payload.type):
            messages.seen(self, payload, record.metadata)
        elif handle := _RECORDS.get(
            kind := payload.type if record.type == "response_item" else record.type
        ):
            handle(self, payload)
        elif kind not in _PASSED:
            self.report(f"a record of the unknown type {kind[:40]!r}")

    def _skim(self, record: Record, payload: Record) -> None:
        """Of a subagent's copy of its parent, only the rules and the usage matter."""
        if payload.type == "message" and payload.role == "user":
            messages.seen(self, payload, None)
        elif payload.type == "token_count":
            responses.count_running_total(self, payload)
        elif record.type in ("token_usage_record", "turn_context"):
            _RECORDS[record.type](self, payload)

    def _read_document(self) -> None:
        """The earliest versions rewrote one JSON document at every turn."""
        self.restart()
        document = load_file(self.source.path)
        if not isinstance(document, dict) or not isinstance(document.get("items"), list):
            self.report("a document that is torn or not a rollout")
            return
        self._open(converted(document.get("session") or {}, Record, self.report) or Record())
        self.out = self.session(self.state.id)
        for item in document["items"]:
            if record := converted(item, Record, self.report):
                self.attempt(self.take, record)

    def _open(self, first: Record) -> None:
        meta = first.payload or first
        state = self.state
        if first.type not in ("session_meta", ""):  # The first line was lost.
            meta = Record()
        state.id = meta.id or self.source.key
        state.created = seconds(first.timestamp) or 0
        state.paginated = meta.history_mode == "paginated"
        state.own_ordinal = meta.subagent_history_start_ordinal or 0
        # A fork that does not point to its parent's history begins with a copy of it.
        copies = meta.forked_from_id and not meta.history_base and not state.paginated
        state.replaying = bool(state.own_ordinal or copies)
        info = self.session(state.id).info
        git = meta.git if isinstance(meta.git, dict) else {}
        info.cwd = meta.cwd or ""
        info.version = meta.cli_version or ""
        info.headless = meta.source == "exec"
        info.branch = git.get("branch") or ""
        info.commit = git.get("commit_hash") or ""
        info.remote = git.get("repository_url") or ""
        if spawn := meta.source.get("subagent") if isinstance(meta.source, dict) else None:
            spawn = (spawn.get("thread_spawn") if isinstance(spawn, dict) else None) or {}
            info.parent = meta.parent_thread_id or spawn.get("parent_thread_id") or ""
            info.relation = "subagent"
            info.title = (spawn.get("agent_path") or "").rpartition("/")[2]
        elif meta.forked_from_id:
            info.parent = meta.forked_from_id
            info.relation = "fork"

    def _meta(self, meta: Record) -> None:
        if self.in_base:
            self._cut_at(meta.history_base)
        elif meta.id != self.state.id:
            self.state.replaying = True
        elif self.other_log and self.line == 1:
            self._cut_at(meta.history_base or {"end_ordinal_exclusive": 0})

    def _cut_at(self, base: Any) -> None:
        if base:
            self._take_back(
                sum(ordinal >= base["end_ordinal_exclusive"] for ordinal, _ in self.state.prompts)
            )

    def _take_back(self, turns: int) -> None:
        if turns > 0 and self.state.prompts:
            self.out.undo_from(self.state.prompts[-turns:][0][1])
            del self.state.prompts[-turns:]

    def _is_own(self, record: Record, payload: Record) -> bool:
        """Whether a fork's copy has ended. Without a mark, the time in a turn's id tells."""
        if self.state.own_ordinal:
            return record.ordinal >= self.state.own_ordinal
        turn = payload.turn_id or ""
        dated = payload.type == "task_started" and _is_dated(turn)
        return (dated and turn >= self.state.id) or (
            self.time or 0
        ) > self.state.created + _REPLAY_SECONDS

    def _is_parents(self, turn: str) -> bool:
        """Whether a turn began before the thread did, so that it is a copy with no other mark."""
        thread = self.state.id
        if self.in_base or self.state.own_ordinal or not self.out.info.parent:
            return False
        return _is_dated(turn) and _is_dated(thread) and turn[:_DATE_CHARS] < thread[:_DATE_CHARS]

    def _read_bases(self, path: str) -> Iterator[Batch]:
        chain: list[tuple[str, int]] = []
        root = files.root_of(path)
        while (base := self._base_of(path)) and len(chain) < _MAX_BASES:
            path = files.rollouts(root, Scan()).get(base.get("thread_id", ""), "")
            if not path:
                self.report("a fork whose earlier history is gone")
                break
            chain.insert(0, (path, base.get("end_byte_offset", 0)))
        self.in_base = True
        for self.other_log, end in chain:
            yield from self.consume(self.log(self.other_log, files.ids(self.other_log)[1]), end)
        self.in_base = False
        self.state.based = True

    def _base_of(self, path: str) -> dict[str, Any] | None:
        first = self._first_record(path)
        base = first.payload.history_base if first and first.payload else None
        return base if isinstance(base, dict) else None

    def _first_record(self, path: str) -> Record | None:
        return next(records_in(path, Record), None)

    def _shown(self, payload: Record) -> None:
        """What the screen showed. Most of it is logged twice, so unknown types are no loss."""
        item = payload.item if payload.type == "item_completed" and payload.item else payload
        match item.type:
            case "token_count":
                responses.count_running_total(self, item)
            case "agent_message" | "AgentMessage":
                messages.replied(
                    self, text_of(item.message or item.content), item.phase, shown=True
                )
            case "user_message" | "UserMessage":
                content = [item.message or item.content]
                if item.images or item.local_images:
                    content.append({"type": "image"})
                messages.prompted(self, words_of(content), shown=True)
            case "exec_command_end" | "CommandExecution":
                calls.command_ended(self, item, payload.started_at_ms)
            case "task_started":
                self.state.has_turns = True
                self.state.worked = False
                self.state.twins = {}
                self.state.failure = ""
                self.state.retried = False
                self.out.info.context_window = (
                    item.model_context_window or self.out.info.context_window
                )
            case "task_complete" | "error":
                responses.failed(self, item)
            case "stream_error":
                responses.retried(self, item)
            case "turn_aborted":
                self.note(Kind.NOTICE, "", "interrupt")
            case "thread_rolled_back":
                self._take_back(item.num_turns)
            case "thread_goal_updated":
                calls.goal_changed(self, item.goal)
            case other if other in _ITEMS:
                _ITEMS[other](self, item)


def _is_dated(uuid: str) -> bool:
    return uuid[14:15] == "7"


def _think(stream: RolloutStream, record: Record) -> None:
    if text := text_of(record.summary) or text_of(record.content):
        stream.note(Kind.THINKING, text)


def _settle(stream: RolloutStream, record: Record) -> None:
    info = stream.out.info
    info.model = record.model or info.model
    info.cwd = info.cwd or record.cwd or ""


_ITEMS: dict[str, Callable[[RolloutStream, Record], object]] = {
    "patch_apply_end": calls.patch_ended,
    "FileChange": calls.patch_ended,
    "mcp_tool_call_end": calls.mcp_ended,
    "McpToolCall": calls.mcp_ended,
    "collab_agent_spawn_end": calls.agent_started,
    "sub_agent_activity": calls.agent_started,
    "SubAgentActivity": calls.agent_started,
}
_RECORDS: dict[str, Callable[[RolloutStream, Record], object]] = {
    "function_call": calls.call,
    "custom_tool_call": calls.call,
    "local_shell_call": calls.call,
    "function_call_output": calls.output,
    "custom_tool_call_output": calls.output,
    "web_search_call": lambda stream, record: stream.note(
        Kind.TOOL, brief(record.action), "web_search"
    ),
    "image_generation_call": lambda stream, _: stream.note(Kind.TOOL, "", "image_generation"),
    "reasoning": _think,
    "agent_message": messages.mailed,
    "compacted": messages.compacted,
    "token_usage_record": responses.count,
    "turn_context": _settle,
}
