"""MiMo Code: OpenCode's database, with tasks, checkpoints, and subagents inside their parent."""

import glob
import os
import re
from functools import cached_property

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.base.database import databases
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import Recorder
from sessions.indexers.base.records import Json, loads, read_text
from sessions.indexers.base.scan import Home
from sessions.indexers.base.tools import text_of, todo
from sessions.indexers.families.opencode.messages import (
    Events,
    Message,
    MessageConverter,
    OpenCodeProgress,
)
from sessions.indexers.families.opencode.store import OpenCodeReader, data_folder, places
from sessions.model.events import Event, Kind, Status

_STATUSES = {"abandoned": "cancelled"}
_RETURN_FORMAT = "\n\n---\n\n## Return format"
_PROJECT_MEMORY = re.compile(
    r"^# Project durable knowledge\nFile: (.+)\n((?:(?!# ).*\n?)*)", re.MULTILINE
)
_TEMPLATE = re.compile(r"^(?:_.*_|\(none(?: yet)?\))$\n?", re.MULTILINE)
_EMPTY_SECTION = re.compile(r"^#+ .*\s*(?=^#|\Z)", re.MULTILINE)


class MimoConversation(MessageConverter):
    imported: frozenset[str] = frozenset()

    def recorder_of(self, message: Message) -> Recorder:
        if not message.actor:
            return self.main
        recorder = self.recorders(self._child(message.actor))
        info = recorder.info
        info.parent = self.main.info.id
        info.relation = "subagent"
        info.cwd = self.main.info.cwd
        if info.id not in self.reading.inner:
            self.reading.inner.append(info.id)
        return recorder

    def inherits(self, message: Message, time: float | None) -> bool:
        return message.id in self.imported or super().inherits(message, time)

    def user(self, writer: EventWriter, message: Message) -> Events:
        if checkpoint := next(
            (part for part in message.parts if part["type"] == "checkpoint"), None
        ):
            return self._checkpoint(writer, message, checkpoint)
        # A reminder about memory is added to every prompt, even afterwards.
        events = super().user(
            writer, message._replace(parts=[p for p in message.parts if not p.get("synthetic")])
        )
        for task in filter(None, events if message.actor else ()):
            task.text = task.text.partition(_RETURN_FORMAT)[0]
        return events

    def call(self, writer: EventWriter, part: Json, message: Message) -> Event:
        call = super().call(writer, part, message)
        metadata = part["state"].get("metadata") or {}
        if call.kind is Kind.SUBAGENT and "actorId" in metadata:
            call.child = self._child(metadata["actorId"])
        elif (
            call.name == "task"
            and call.status is Status.OK
            and "status" in metadata
            and "id" in metadata
        ):
            tasks = self.reading.tasks
            operation = part["state"]["input"]["operation"]
            known = tasks.get(task_id := str(metadata["id"]))
            if operation["action"] != "get" and (
                text := operation.get("summary") or (known and known.text)
            ):
                tasks[task_id] = todo(text, _STATUSES.get(metadata["status"], metadata["status"]))
                call.kind = Kind.TODOS
                call.text = ""
                call.todos = list(tasks.values())
        return call

    def _checkpoint(self, writer: EventWriter, message: Message, checkpoint: Json) -> Events:
        """A full context is replaced by the memory files, the tasks and the latest prompts."""
        context = text_of(message.parts)
        kept_from = self.reading.record_index.key_after(
            checkpoint.get("digestUpTo") or checkpoint.get("coveredUpTo")
        )
        writer.time = None  # It is backdated.
        events: Events = [
            writer.compaction(
                message.id, _TEMPLATE.sub("", context), trigger="auto", kept_from=kept_from
            )
        ]
        if memory := _PROJECT_MEMORY.search(context):
            events.append(
                writer.say(
                    Kind.INSTRUCTIONS, f"{message.id}.memory", _written(memory[2]), path=memory[1]
                )
            )
        return events

    def _child(self, actor: str) -> str:
        return f"{self.main.info.id}:{actor}"


class MimoStore(OpenCodeReader):
    def wanted(self, session: Json) -> bool:
        return not (
            "parent_id" in session and session.get("title", "").startswith("checkpoint-writer:")
        )

    def order(self, table: str) -> str:
        # A checkpoint's time is not when it happened.
        return "rowid" if table == "message" else "id"

    def fine_mark(self, session_id: str) -> str:
        return super().fine_mark(session_id) + str(
            [os.path.getmtime(path) for path in self._notes(session_id)]
        )

    def conversation(self, session: Json, reading: OpenCodeProgress) -> MessageConverter:
        conversation = MimoConversation(self.session, session, reading)
        if origin := self._imports.get(session["id"]):
            info = conversation.main.info
            original = os.path.basename(origin.get("source_path", "")).removesuffix(".jsonl")
            conversation.imported = frozenset(loads(origin.get("message_ids", "")) or ())
            [(count,)] = self.database.rows(
                "SELECT count(*) FROM message WHERE session_id = ?", info.id
            )
            if 0 < len(conversation.imported) < count:  # The person went on with it here.
                info.copy_of = ""
                info.parent = original
                info.relation = "fork"
            else:
                info.copy_of = original
        return conversation

    def conclude(self, conversation: MessageConverter) -> None:
        """Memory files are overwritten in place, so each is one event with its latest text."""
        writer = EventWriter(conversation.main, {})
        for path in self._notes(writer.info.id):
            text = _written(read_text(path))
            name = os.path.relpath(path, self._memory(writer.info.id))
            writer.say(Kind.CONTEXT, f"memory:{name}", text, name="memory", path=path)

    @cached_property
    def _imports(self) -> dict[str, Json]:
        wanted = "session_id source_path message_ids"
        rows = (
            row
            for table in ("claude_import", "external_import")
            for row in self.database.records(table, wanted)
        )
        return {row.get("session_id", ""): row for row in rows}

    def _memory(self, session_id: str) -> str:
        return os.path.join(
            os.path.dirname(self.source.path), "memory", "sessions", os.path.basename(session_id)
        )

    def _notes(self, session_id: str) -> list[str]:
        folder = glob.escape(self._memory(session_id))
        paths = glob.glob(f"{folder}/*.md") + glob.glob(f"{folder}/tasks/*/progress.md")
        return sorted(filter(os.path.isfile, paths))


def _written(memory: str) -> str:
    """A memory file without its template's italic hints and empty sections."""
    return _EMPTY_SECTION.sub("", _TEMPLATE.sub("", memory))


def roots(home: Home) -> list[str]:
    moved = home.environ.get("MIMOCODE_HOME", "")
    return places(
        os.path.join(moved, "data") if moved else data_folder(home, "mimocode"), home, "MIMOCODE_DB"
    )


AGENT = Agent(
    "mimo",
    "MiMo Code",
    roots=roots,
    find=lambda root, scan: databases(root, scan, "mimocode*.db"),
    read=MimoStore.read,
    tested="program",
    launch=LaunchForms(("mimo", "--prompt", "{prompt}"), unattended=True),
    resume=("mimo", "-s", "{id}"),
    profile=Profile("MIMOCODE_DB"),
)
