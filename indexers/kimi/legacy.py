"""Reads the archived Kimi CLI: its timeline, or for the oldest sessions the model's context."""

import hashlib
import os
from pathlib import Path

from sessions.indexers.base.reader import State
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, Log, Position, load_file
from sessions.indexers.base.tools import text_of, words_of
from sessions.indexers.kimi.stream import KimiStream
from sessions.model.events import Compaction, Kind

_SUMMARY = "<system>Previous context has been compacted"
_PASSED = (
    "TurnEnd",
    "StepInterrupted",
    "Approval",
    "Question",
    "CompactionBegin",
    "Notification",
    "MCP",
    "Hook",
)


class Legacy(State):
    # The model has been called in this turn. Before that, text is the program's.
    stepping: bool = False
    commanded: bool = False  # The turn is /compact.
    context: int = 0
    compactions: int = 0
    call: tuple[str, str, str] = ("", "", "")  # The latest call's id, name and arguments so far.


class _Session(KimiStream[Legacy]):
    state_type = Legacy

    def describe(self) -> None:
        info = self.out.info
        path = Path(self.source.path)
        bucket = next(folder for folder in path.parents if folder.parent.name == "sessions")
        folders = (
            folder["path"]
            for folder in (load_file(str(bucket.parents[1] / "kimi.json")) or {}).get(
                "work_dirs", ()
            )
        )
        digests = {
            hashlib.md5(folder.encode(), usedforsecurity=False).hexdigest(): folder
            for folder in folders
        }
        info.cwd = digests.get(bucket.name, info.cwd)
        if self.spawner:
            info.parent = self.spawner
            info.relation = "subagent"
            info.title = (load_file(str(path.with_name("meta.json"))) or {}).get("description", "")
        elif (about := load_file(str(path.with_name("state.json"))) or {}).get("title_generated"):
            info.title = about.get("custom_title") or ""


class ContextReader(_Session):
    def take(self, record: Json) -> None:
        text = text_of(record.get("content"))
        if record["role"] in ("assistant", "tool"):
            self.chat_message(record)
        elif text.startswith(_SUMMARY):
            self.note(
                Kind.COMPACTION, text.partition("</system>")[2].strip()
            ).compaction = Compaction()
        elif record["role"] == "user" and not text.startswith("<system"):
            self.prompt(words_of(record.get("content")))


class LegacyReader(_Session):
    def take(self, record: Json) -> None:
        if record.get("type") == "metadata":
            return
        state = self.state
        payload = record["message"].get("payload") or {}
        self.time = seconds(record.get("timestamp"))
        match kind := record["message"]["type"]:
            case "TurnBegin" | "SteerInput":
                self._typed(words_of(payload["user_input"]).strip(), steering=kind == "SteerInput")
            case "StepBegin":
                state.stepping = True
            case "ContentPart" if state.stepping:
                self.part(payload)
            case "ToolCall":
                state.call = (
                    payload["id"],
                    payload["function"]["name"],
                    payload["function"].get("arguments") or "",
                )
                self.call(*state.call)
            case "ToolCallPart":
                state.call = (
                    *state.call[:2],
                    state.call[2] + (payload.get("arguments_part") or ""),
                )
                self.call(*state.call)
            case "ToolResult":
                self._returned(payload["tool_call_id"], payload["return_value"])
            case "StatusUpdate":
                self._count(payload)
            case "CompactionEnd":
                self._compacted()
            case _ if not kind.startswith((*_PASSED, "SubagentEvent", "ContentPart")):
                self.report(f"a record of the unknown type {kind[:40]!r}")

    def _typed(self, text: str, steering: bool) -> None:
        self.state.stepping = steering
        self.state.commanded = text.startswith("/compact")
        self.prompt(text)
        if text in ("/clear", "/reset"):
            self.note(Kind.NOTICE, "", "clear")
        elif text.startswith("/skill:"):
            name = text.split()[0].removeprefix("/skill:")
            bodies = (
                text_of(message.get("content"))
                for context in self._contexts()
                for message in context
            )
            self.note(
                Kind.SKILL,
                next((body for body in bodies if f"\nname: {name}\n" in body[:500]), ""),
                name,
            )

    def _returned(self, key: str, value: Json) -> None:
        output = text_of(value.get("output"))
        failed = bool(value.get("is_error"))
        self.result(
            key,
            f"{output}\n{value.get('message') or ''}".lstrip("\n") if failed else output,
            failed,
        )

    def _count(self, status: Json) -> None:
        self.out.info.context_window = (
            status.get("max_context_tokens") or self.out.info.context_window
        )
        if usage := status.get("token_usage"):
            call = self.out.spend(
                self.time,
                call_id=status.get("message_id"),
                fresh=usage["input_other"],
                cache_read=usage.get("input_cache_read"),
                cache_write=usage.get("input_cache_creation"),
                output=usage.get("output"),
            )
            self.state.context = call.context

    def _compacted(self) -> None:
        """The summary opens the next context file, and the last two messages follow it."""
        state = self.state
        spoken = (
            [message for message in context if message.get("role") in ("user", "assistant")]
            for context in self._contexts()
        )
        after = [
            context
            for context in spoken
            if context and text_of(context[0].get("content")).startswith(_SUMMARY)
        ]
        summary, *kept = after[state.compactions][:3] if state.compactions < len(after) else [{}]
        state.compactions += 1
        event = self.note(
            Kind.COMPACTION, text_of(summary.get("content")).partition("</system>")[2].strip()
        )
        event.compaction = Compaction(
            "manual" if state.commanded else "auto", state.context or None
        )
        event.compaction.readable = bool(event.text)
        event.compaction.kept_text = [text_of(message.get("content")) for message in kept]

    def _contexts(self) -> list[list[Json]]:
        """Every context that the model has had, oldest first."""
        folder = os.path.dirname(self.source.path)
        paths = list[str]()
        while os.path.exists(path := os.path.join(folder, f"context_{len(paths) + 1}.jsonl")):
            paths.append(path)
        paths += filter(os.path.exists, [os.path.join(folder, "context.jsonl")])
        return [list(Log(path, Position(), self.report).records()) for path in paths]
