"""Turns one session's messages into events. An unfinished message is taken again as it grows."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from msgspec import field

from sessions.indexers.base.database import Progress
from sessions.indexers.base.events import EventWriter, numbered, relation_of
from sessions.indexers.base.limits import name_failure
from sessions.indexers.base.record_index import RecordIndex
from sessions.indexers.base.recorder import Recorder, seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.tools import text_of
from sessions.indexers.families.opencode.calls import TOOLS, credit_files, record_call
from sessions.model.events import IMAGE, Event, Kind, Todo

Events = list[Event | None]

_PLACEHOLDER_TITLES = ("New session - ", "Child session - ")
_SUBAGENT_PREAMBLE = "You are a subagent spawned by another session.\n"


class Message(NamedTuple):
    id: str
    data: Json
    parts: list[Json]
    actor: str = ""  # A subagent that shares the session.
    row_type: str = ""  # Only in OpenCode 2.


class OpenCodeProgress(Progress):
    last: str = ""  # The id of the latest message taken.
    unfinished: dict[str, str] = {}  # The actor of each message that may still change.
    revert: str = ""
    record_index: RecordIndex = field(default_factory=RecordIndex, name="trail")
    boundary: Json = {}  # The compaction part that awaits its summary.
    tasks: dict[str, Todo] = {}  # MiMo Code's, by id.
    goals: list[str] = []  # The keys of ZCode's that are recorded.


class MessageConverter:
    def __init__(
        self, recorders: Callable[[str], Recorder], session: Json, reading: OpenCodeProgress
    ) -> None:
        self.recorders = recorders
        self.reading = reading
        self.main = recorders(session["id"])
        self.undone: Container[str] = ()
        self.metered = False  # The database has a table of model calls, which is read instead.
        info = self.main.info
        title = session.get("title", "")
        info.cwd = session.get("directory") or info.cwd
        info.version = session.get("version", "")
        info.title = "" if title.startswith(_PLACEHOLDER_TITLES) else title
        info.parent = session.get("fork_session_id") or session.get("parent_id", "")
        spawned = "parent_id" in session and session.get("task_type") != "interactive"
        info.relation = relation_of(info.parent, is_subagent=spawned)
        forked = info.relation == "fork" or "(fork #" in title
        self._forked_at = (seconds(session.get("time_created")) or 0) if forked else 0

    def take(self, message: Message) -> None:
        if message.row_type:
            message = _from_version_2(message.id, message.row_type, message.data)
        data = message.data
        reading = self.reading
        times = data.get("time") or {}
        writer = EventWriter(self.recorder_of(message), TOOLS, time=seconds(times.get("created")))
        writer.inherited = self.inherits(message, writer.time)
        writer.info.cwd = writer.info.cwd or (data.get("path") or {}).get("cwd", "")
        if data["role"] == "assistant" and times.get("completed"):
            # Whatever this actor began earlier is over too.
            reading.unfinished = {
                key: actor for key, actor in reading.unfinished.items() if actor != message.actor
            }
            if data.get("tokens") and not writer.inherited:
                self._count(writer, message)
        else:
            reading.unfinished[message.id] = message.actor
        events = (
            self.assistant(writer, message)
            if data["role"] == "assistant"
            else self.user(writer, message)
        )
        for event in filter(None, events):
            event.undone = message.id in self.undone
        writer.recorder.memory.context = 0  # It is this message's alone, even if that has no event.
        reading.record_index.add(message.id, () if message.actor else events)

    def _count(self, writer: EventWriter, message: Message) -> None:
        data = message.data
        tokens = data["tokens"]
        cache = tokens.get("cache") or {}
        if self.metered:
            read = (tokens.get("input", 0), cache.get("read", 0), cache.get("write", 0))
            writer.recorder.memory.context = sum(read)
            return
        writer.spend(
            call_id=message.id,
            model=data.get("modelID") or (data.get("model") or {}).get("id"),
            fresh=tokens.get("input"),
            cache_read=cache.get("read"),
            cache_write=cache.get("write"),
            output=tokens.get("output", 0) + tokens.get("reasoning", 0),
        )

    def recorder_of(self, message: Message) -> Recorder:
        return self.main

    def inherits(self, message: Message, time: float | None) -> bool:
        return (time or self._forked_at) < self._forked_at

    def user(self, writer: EventWriter, message: Message) -> Events:
        if boundary := next((part for part in message.parts if part["type"] == "compaction"), None):
            self.reading.boundary = boundary
            return []
        typed = [
            part for part in message.parts if part["type"] == "text" and not part.get("ignored")
        ]
        injected = [part for part in typed if part.get("synthetic")]
        text = text_of([part for part in typed if not part.get("synthetic")]).removeprefix(
            _SUBAGENT_PREAMBLE
        )
        attached = [*message.parts, *(message.data.get("files") or ())]
        if not text.strip() and any(
            str(part.get("mime")).startswith("image/") for part in attached
        ):
            text = IMAGE
        return [
            writer.prompt(message.id, text),
            writer.say(Kind.CONTEXT, numbered(message.id, 1), text_of(injected), name="reminder"),
        ]

    def assistant(self, writer: EventWriter, message: Message) -> Events:
        data = message.data
        writer.info.model = (
            data.get("modelID") or (data.get("model") or {}).get("id") or writer.info.model
        )
        if data.get("summary") is True:
            finished = data.get("finish") and not data.get("error")
            return [self._compaction(writer, message)] if finished else []
        events: Events = []
        for part in message.parts:
            key = numbered(message.id, len(events))
            if part["type"] == "tool":
                events.append(self.call(writer, part, message))
            elif part["type"] in ("text", "reasoning"):
                events.append(
                    writer.say(
                        Kind.REPLY if part["type"] == "text" else Kind.THINKING,
                        key,
                        part.get("text"),
                    )
                )
            elif part["type"] == "patch":
                credit_files(events, part["files"])
        if error := data.get("error"):
            aborted = "abort" in str(error.get("name") or error.get("type")).lower()
            text = text_of((error.get("data") or error).get("message"))
            notice = writer.put(Kind.NOTICE, f"{message.id}.error", text, name="interrupt")
            events.append(notice if aborted else name_failure(notice))
        return events

    def call(self, writer: EventWriter, part: Json, message: Message) -> Event:
        return record_call(writer, part, message.id)

    def _compaction(self, writer: EventWriter, message: Message) -> Event:
        boundary = message.data.get("boundary") or self.reading.boundary
        projection = boundary.get("projection") or {}
        return writer.compaction(
            message.data.get("parentID") or message.id,
            text_of([part for part in message.parts if part["type"] == "text"]),
            trigger="auto" if boundary.get("auto") else "manual",
            kept_from=self.reading.record_index.key_at(
                boundary.get("tail_start_id") or projection.get("tail_start_id")
            ),
            kept_text=[projection["manifest"]] if projection.get("manifest") else [],
        )


def _from_version_2(message_id: str, kind: str, data: Json) -> Message:
    """OpenCode 2 keeps a message and its parts in one row."""
    parts: Sequence[Json] = ()
    if kind == "assistant":
        parts = [
            *data.get("content", ()),
            {"type": "patch", "files": (data.get("snapshot") or {}).get("files") or []},
        ]
    elif kind == "compaction":
        done = data.get("status") == "completed"
        boundary = {
            "auto": data.get("reason") == "auto",
            "tail_start_id": (data.get("metadata") or {}).get("keepID"),
        }
        times = data.get("time") or {}
        data |= {
            "summary": True,
            "finish": done,
            "boundary": boundary,
            "content": data.get("summary"),
        }
        data["time"] = times | {"completed": done and times.get("created")}
        parts = [{"type": "text", "text": data["content"]}]
    elif kind in ("user", "synthetic"):
        parts = [{"type": "text", "text": data.get("text"), "synthetic": kind == "synthetic"}]
    data["role"] = "assistant" if kind in ("assistant", "compaction") else "user"
    return Message(message_id, data, list(parts))
