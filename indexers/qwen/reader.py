"""Qwen's log: Gemini's parts, each message in an envelope of its own."""

import re
from pathlib import Path

from msgspec import field

from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.reader import LineReader, State
from sessions.indexers.base.record_index import RecordIndex
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.tools import text_of
from sessions.indexers.base.unknown import pass_over
from sessions.indexers.families.genai import (
    ACKNOWLEDGEMENT,
    TOOLS,
    finish,
    prompted,
    spoken,
    unescaped,
)
from sessions.model.events import Event, Kind, Status

_INJECTED = re.compile(r"<(system-reminder|qwen:[\w-]+)>(.*?)</\1>", re.DOTALL)

_UNTYPED = ("notification", "cron")  # User records that no person wrote.


class QwenState(State):
    record_index: RecordIndex = field(default_factory=RecordIndex, name="trail")


class QwenReader(LineReader[QwenState]):
    state_type = QwenState

    def take(self, record: Json) -> None:
        writer = EventWriter(
            self.session(self.source.key), TOOLS, self.line, seconds(record.get("timestamp"))
        )
        info = writer.info
        key = record.get("uuid", "")
        if key and key in self.state.record_index.keys:  # Written again.
            return
        if not info.cwd:
            info.cwd = record.get("cwd", "")
            info.version = record.get("version", "")
            if (folder := Path(self.source.path).parent).parent.name == "subagents":
                info.parent = folder.name
                info.relation = "subagent"
        info.branch = record.get("gitBranch") or info.branch
        if origin := record.get("forkedFrom"):
            info.parent = origin["sessionId"]
            info.relation = "fork"
            writer.inherited = True
        parts = (record.get("message") or {}).get("parts") or []
        events: list[Event | None] = []
        match record["type"]:
            case "user":
                events = _user(writer, key, _typed(record, parts), _provenance(record))
            case "assistant":
                events = _assistant(writer, key, parts, record)
            case "tool_result":
                _results(writer, parts, record.get("toolCallResult") or {})
            case "system":
                events = [self._system(writer, key, record, record.get("systemPayload") or {})]
            case kind:
                pass_over(self.report, kind, record)
        self.state.record_index.add(key, events)

    def _system(self, writer: EventWriter, key: str, record: Json, payload: Json) -> Event | None:
        match record.get("subtype"):
            case "chat_compression" if payload.get("compressedHistory"):
                summary, *kept = (
                    spoken(message.get("parts")) for message in payload["compressedHistory"]
                )
                parts = (
                    part
                    for message in payload["compressedHistory"]
                    for part in message.get("parts") or ()
                )
                sizes = payload.get("info") or {}
                return writer.compaction(
                    key,
                    summary,
                    trigger="manual" if sizes.get("triggerReason") == "manual" else "auto",
                    tokens_before=sizes.get("originalTokenCount"),
                    tokens_after=sizes.get("newTokenCount"),
                    kept_keys=[
                        call["id"]
                        for part in parts
                        if "id" in (call := part.get("functionCall", {}))
                    ],
                    kept_text=[text for text in kept if text and text != ACKNOWLEDGEMENT],
                )
            case "slash_command" if payload.get("phase") == "invocation":
                return writer.prompt(key, payload.get("rawCommand"))
            case "goal_state":
                goal = payload["snapshot"].get("goal") or {}
                status = Status.OK if goal.get("status") == "complete" else Status.RUNNING
                return writer.goal(
                    key, text_of(goal.get("objective")), status if goal else Status.INTERRUPTED
                )
            case "ui_telemetry":
                return _failure(writer, key, payload.get("uiEvent") or {})
            case "custom_title":
                writer.info.title = payload["customTitle"]
            case "rewind":
                record_index = self.state.record_index
                parent = record.get("parentUuid")
                if (
                    abandoned := record_index.go_back_to(parent)
                    if parent
                    else next(iter(record_index.keys.values()), "")
                ):
                    writer.recorder.undo_from(abandoned)
        return None


def _failure(writer: EventWriter, key: str, telemetry: Json) -> Event | None:
    """A failed request, as the telemetry tells it. A helper's failure does not stop the turn."""
    if telemetry.get("event.name") != "qwen-code.api_error" or telemetry.get("subagent_name"):
        return None
    return writer.failure(key, telemetry.get("error_message"))


def _typed(record: Json, parts: list[Json]) -> str:
    """What is typed in mid-turn reaches the model with a heading, and is logged without it too."""
    if record.get("subtype") == "mid_turn_user_message":
        return (record.get("systemPayload") or {}).get("displayText") or prompted(parts)
    return prompted(parts)


def _provenance(record: Json) -> str:
    subtype = record.get("subtype")
    return str(record.get("provenance") or (subtype if subtype in _UNTYPED else "real_user"))


def _user(writer: EventWriter, key: str, text: str, provenance: str) -> list[Event | None]:
    if provenance != "real_user":
        return [writer.say(Kind.CONTEXT, key, text, name=provenance)]
    injected = unescaped("\n".join(body for _, body in _INJECTED.findall(text)))
    return [
        writer.prompt(key, _INJECTED.sub("", text)),
        writer.say(Kind.CONTEXT, numbered(key, 1), injected, name="hook"),
    ]


def _assistant(
    writer: EventWriter, key: str, parts: list[Json], record: Json
) -> list[Event | None]:
    info = writer.info
    info.model = record.get("model", info.model)
    info.context_window = record.get("contextWindowSize", info.context_window)
    if usage := record.get("usageMetadata"):
        writer.spend(
            call_id=record.get("uuid"),
            whole_input=usage.get("promptTokenCount"),
            cache_read=usage.get("cachedContentTokenCount"),
            output=usage.get("candidatesTokenCount"),
        )
    events = [
        writer.say(Kind.THINKING, numbered(key, 1), spoken(parts, thought=True)),
        writer.say(Kind.REPLY, key, spoken(parts)),
    ]
    for logged in (part["functionCall"] for part in parts if "functionCall" in part):
        events.append(
            call := writer.call(logged.get("id"), logged["name"], logged.get("args"), key)
        )
        if call.kind is Kind.COMMAND:
            call.cwd = text_of(logged["args"].get("directory"))
        elif call.kind is Kind.SUBAGENT:
            call.child = (
                f"agent-{logged['args'].get('subagent_type', 'general-purpose')}-{logged.get('id')}"
            )
    return events


def _results(writer: EventWriter, parts: list[Json], outcome: Json) -> None:
    for answer in (part["functionResponse"] for part in parts if "functionResponse" in part):
        if call := writer.waiting(answer.get("id") or outcome.get("callId")):
            finish(
                writer,
                call,
                answer.get("response") or {},
                logged=outcome.get("status"),
                display=outcome.get("resultDisplay"),
            )
