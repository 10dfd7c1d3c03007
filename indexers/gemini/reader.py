"""Gemini's log.

A message is written again, whole, as it grows. Patches edit the model's context, not the history.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.reader import LineReader, State
from sessions.indexers.base.recorder import remember, seconds
from sessions.indexers.base.records import Json, load_file, read_text
from sessions.indexers.base.tools import text_of
from sessions.indexers.base.unknown import pass_over
from sessions.indexers.families.genai import (
    ACKNOWLEDGEMENT,
    TOOLS,
    finish,
    prompted,
    spoken,
    without_hooks,
)
from sessions.model.batch import Batch
from sessions.model.events import Compaction, Event, Kind

_NUDGES = ("System: Potential loop detected", "System: Please continue")
_ATTACHED = "--- Content from referenced files ---"
_RECENT_REPLIES = 16


class GeminiState(State):
    id: str = ""
    project_hash: str = ""
    # Each message that the model sees, with the key of its first event.
    context: dict[str, str] = {}
    # Recent replies whose tokens were counted, with the size of their context.
    counted: dict[str, int] = {}
    said: Event | None = None  # The latest user message, which may prove to be a summary.
    boundary: Event | None = None  # A compaction, while the tail that it kept is written again.


class GeminiReader(LineReader[GeminiState]):
    state_type = GeminiState

    def batches(self) -> Iterator[Batch]:
        if self.source.path.endswith(".jsonl"):
            yield from super().batches()
            return
        self.restart()
        if (document := load_file(self.source.path)) is None:
            self.report("a document that is torn or not JSON")
        else:
            self.attempt(self.take, document)
        yield self.flush()

    def take(self, record: Json) -> None:
        if "type" in record:
            self._message(record)
        elif "$set" in record:
            self._set(record["$set"])
        elif "$patch" in record:
            self._forget(record["$patch"].get("removeIds") or [])
        elif "$rewindTo" in record:
            self._rewind(record["$rewindTo"])
        elif "sessionId" in record:
            self.state.id = str(record["sessionId"])
            self.state.project_hash = str(record.get("projectHash"))
            if (folder := Path(self.source.path).parent).name != "chats":
                info = self._writer().info
                info.parent = folder.name
                info.relation = "subagent"
            self._set(record)
        else:
            pass_over(self.report, "", record)

    def describe(self) -> None:
        if self.state.sessions and not (info := self._writer().info).cwd:
            marker = Path(self.source.companions[0])
            projects = (load_file(str(marker.parents[2] / "projects.json")) or {}).get(
                "projects", {}
            )
            matching = (
                path
                for path in projects
                if hashlib.sha256(path.encode()).hexdigest() == self.state.project_hash
            )
            info.cwd = read_text(str(marker)).strip() or next(matching, "")

    def _writer(self, time: object = None) -> EventWriter:
        return EventWriter(
            self.session(self.state.id or self.source.key), TOOLS, self.line, seconds(time)
        )

    def _set(self, fields: Json) -> None:
        if "summary" in fields and (info := self._writer().info).relation != "subagent":
            info.title = fields["summary"]
        if "messages" in fields:  # Older versions restate the whole context.
            for message in fields["messages"]:
                if message.get("id") not in self.state.context:
                    self.attempt(self._message, message)
            self._forget(
                list(
                    self.state.context.keys()
                    - {message.get("id") for message in fields["messages"]}
                )
            )

    def _forget(self, ids: list[str]) -> None:
        self.state.boundary = None
        for message_id in ids:
            self.state.context.pop(message_id, None)

    def _rewind(self, message_id: str) -> None:
        ids = list(self.state.context)
        dropped = ids[ids.index(message_id) :] if message_id in ids else []
        if first := next(filter(None, map(self.state.context.get, dropped)), None):
            self._writer().recorder.undo_from(first)
        self._forget(dropped)

    def _message(self, message: Json) -> None:
        state = self.state
        writer = self._writer(message.get("timestamp"))
        key = str(message["id"])
        content = message.get("content")
        events: list[Event | None] = []
        if "model" in message:
            state.boundary = None
        if state.boundary:
            _keep(writer, state.boundary, message)
        elif message["type"] == "user":
            shown = prompted(message.get("displayContent") or content)
            events = self._user(writer, key, shown, spoken(content))
        elif message["type"] == "error":
            events = [writer.failure(key, spoken(content))]
        elif message["type"] != "gemini":
            events = [writer.say(Kind.NOTICE, key, spoken(content), name=message["type"])]
        elif state.said and spoken(content) == ACKNOWLEDGEMENT:
            summary = state.said
            state.said = None
            summary.kind = Kind.COMPACTION
            summary.compaction = Compaction()
            state.boundary = writer.recorder.put(summary)
        else:
            events = self._reply(writer, key, message)
        state.context[key] = state.context.get(key) or next(
            (event.key for event in events if event), ""
        )

    def _user(self, writer: EventWriter, key: str, shown: str, sent: str) -> list[Event | None]:
        if shown.startswith(_NUDGES):
            return [writer.say(Kind.CONTEXT, key, shown, name="nudge")]
        typed = (
            ""
            if shown.startswith("<session_context>")
            else without_hooks(shown)[0].partition(_ATTACHED)[0]
        )
        self.state.said = writer.prompt(key, typed)
        return [
            self.state.said,
            writer.say(Kind.CONTEXT, numbered(key, 1), without_hooks(sent)[1], name="hook"),
        ]

    def _reply(self, writer: EventWriter, key: str, message: Json) -> list[Event | None]:
        self.state.said = None
        counted = self.state.counted
        writer.info.model = message.get("model") or writer.info.model
        if (tokens := message.get("tokens")) and key not in counted:
            writer.spend(
                call_id=key,
                whole_input=tokens["input"],
                cache_read=tokens.get("cached"),
                output=tokens.get("output", 0) + tokens.get("thoughts", 0),
            )
            remember(counted, key, writer.recorder.memory.context, _RECENT_REPLIES)
        writer.recorder.memory.context = counted.get(key, 0)
        thoughts = (
            f"{thought.get('subject', '')}\n{thought.get('description', '')}"
            for thought in message.get("thoughts") or ()
        )
        return [
            writer.say(Kind.THINKING, numbered(key, 1), "\n\n".join(thoughts)),
            writer.say(Kind.REPLY, key, spoken(message.get("content"))),
            *(_call(writer, key, call) for call in message.get("toolCalls") or ()),
        ]


def _call(writer: EventWriter, message_id: str, logged: Json) -> Event | None:
    arguments = logged.get("args") or {}
    if logged["name"] == "complete_task":  # A subagent's report.
        [report, *_] = arguments.values() or [""]
        return writer.say(
            Kind.REPLY,
            logged["id"],
            text_of(report.get("response") if isinstance(report, dict) else report),
        )
    call = writer.call(logged["id"], logged["name"], arguments, message_id)
    call.child = logged.get("agentId", "")
    if logged.get("status") in ("success", "error", "cancelled"):
        parts = (part for part in logged.get("result") or () if "functionResponse" in part)
        response = next((part["functionResponse"].get("response") or {} for part in parts), {})
        finish(writer, call, response, logged=logged["status"], display=logged.get("resultDisplay"))
        call.ended = seconds(logged.get("timestamp"))
    return call


def _keep(writer: EventWriter, boundary: Event, copy: Json) -> None:
    """Note a message of the kept tail, which comes again under a new id."""
    kept = boundary.compaction or Compaction()
    content = copy.get("content")
    if text := spoken(content):
        kept.kept_text.append(text)
    parts = content if isinstance(content, list) else ()
    kept.kept_keys += [
        call["id"] for part in parts if "id" in (call := part.get("functionCall", {}))
    ]
    writer.recorder.amend(boundary.key, compaction=kept)
