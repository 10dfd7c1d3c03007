"""ZCode: OpenCode's database, with Claude Code's tool names.

It has tables of its own for exit codes, usage and goals.
"""

import math
import os
from collections.abc import Container

from sessions.indexers.base.agent import Agent, Profile
from sessions.indexers.base.database import databases
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home
from sessions.indexers.base.tools import text_of
from sessions.indexers.families.opencode.messages import (
    Events,
    Message,
    MessageConverter,
    OpenCodeProgress,
)
from sessions.indexers.families.opencode.store import OpenCodeReader
from sessions.model.events import Event, Kind, Status

_USAGE = (
    "id model_id started_at input_tokens cache_read_input_tokens cache_creation_input_tokens"
    " output_tokens"
)


class ZCodeConversation(MessageConverter):
    exit_codes: dict[str, int]
    goals: list[Json]

    def take(self, message: Message) -> None:
        self.record_goals(until=seconds(message.data["time"]["created"]) or 0)
        super().take(message)

    def record_goals(self, until: float) -> None:
        """Record the goals.

        Only a goal's latest state is kept, with when it was set and when it last changed.
        """
        for goal in self.goals:
            moments = {Status.RUNNING: "time_created"} | (
                {Status.OK: "time_updated"} if goal["status"] == "complete" else {}
            )
            for status, column in moments.items():
                key = f"goal:{goal.get('time_created')}:{status}"
                time = seconds(goal.get(column))
                if (time or 0) <= until and key not in self.reading.goals:
                    self.reading.goals.append(key)
                    EventWriter(self.main, {}, time=time).put(
                        Kind.GOAL, key, goal["objective"], status=status
                    )

    def user(self, writer: EventWriter, message: Message) -> Events:
        if part := next((part for part in message.parts if "compactBoundary" in part), None):
            kept = part["compactBoundary"].get("preservedSegment") or {}
            summary = text_of((message.data.get("summary") or {}).get("body") or message.parts)
            trigger = "auto" if part.get("auto") else "manual"
            kept_from = kept.get("headMessageId")
            return [
                writer.compaction(
                    message.id,
                    summary,
                    trigger=trigger,
                    kept_from=self.reading.record_index.key_at(kept_from),
                )
            ]
        semantics = message.data.get("semantics")
        if (
            semantics
            and semantics.get("origin") != "real_user"
            and semantics.get("kind") != "user_prompt"
        ):
            return [
                writer.say(
                    Kind.CONTEXT, message.id, text_of(message.parts), name=semantics.get("kind", "")
                )
            ]
        return super().user(writer, message)

    def assistant(self, writer: EventWriter, message: Message) -> Events:
        message.parts.sort(key=lambda part: part.get("blockIndex", len(message.parts)))
        return super().assistant(writer, message)

    def call(self, writer: EventWriter, part: Json, message: Message) -> Event:
        call = super().call(writer, part, message)
        code = self.exit_codes.get(part["callID"])
        if call.kind is Kind.COMMAND and call.status is not Status.RUNNING and code is not None:
            call.exit_code = code
            if code and call.status is Status.OK:
                call.status = Status.ERROR
        return call


class ZCodeStore(OpenCodeReader):
    def order(self, table: str) -> str:
        numbered = "sequence" in self.database.columns(table)
        return "sequence IS NULL, sequence, time_created, id" if numbered else super().order(table)

    def fine_mark(self, session_id: str) -> str:
        return super().fine_mark(session_id) + str(
            [goal.get("status") for goal in self._goals(session_id)]
        )

    def reverted(self, revert: Json, ids: list[str]) -> Container[str]:
        cut = revert.get("branchCutAfterMessageID")
        return (
            set(ids[: ids.index(cut) + 1]).difference(revert.get("keptMessageIDs") or ())
            if cut in ids
            else ()
        )

    def conversation(self, session: Json, reading: OpenCodeProgress) -> MessageConverter:
        conversation = ZCodeConversation(self.session, session, reading)
        calls = self._of_session("tool_usage", "tool_call_id exit_code", session["id"])
        conversation.exit_codes = {
            call["tool_call_id"]: call["exit_code"] for call in calls if len(call) == 2
        }
        conversation.metered = bool(self._of_session("model_usage", "input_tokens", session["id"]))
        conversation.goals = self._goals(session["id"])
        return conversation

    def conclude(self, conversation: MessageConverter) -> None:
        recorder = conversation.main
        for place, call in enumerate(self._of_session("model_usage", _USAGE, recorder.info.id), 1):
            recorder.spend(
                seconds(call.get("started_at")),
                call_id=call.get("id") or place,
                model=call.get("model_id"),
                whole_input=call.get("input_tokens"),
                cache_read=call.get("cache_read_input_tokens"),
                cache_write=call.get("cache_creation_input_tokens"),
                output=call.get("output_tokens"),
            )
        recorder.memory.context = 0
        if isinstance(conversation, ZCodeConversation):
            conversation.record_goals(until=math.inf)

    def _goals(self, session_id: str) -> list[Json]:
        return self._of_session(
            "session_target", "objective status time_created time_updated", session_id
        )

    def _of_session(self, table: str, wanted: str, session_id: str) -> list[Json]:
        return self.database.records(table, wanted, "WHERE session_id = ?", session_id)


def roots(home: Home) -> list[str]:
    chosen = home.environ.get("ZCODE_SESSION_DB_PATH", "") or home.environ.get(
        "ZCODE_SESSION_DB", ""
    )
    return [chosen or os.path.join(home.folder("ZCODE_DATA_BASE_DIR"), ".zcode", "cli", "db")]


AGENT = Agent(
    "zcode",
    "ZCode",
    roots=roots,
    find=lambda root, scan: databases(root, scan, "db.sqlite"),
    read=ZCodeStore.read,
    tested="source",
    resume=("zcode", "--resume", "{id}"),
    profile=Profile("ZCODE_SESSION_DB_PATH"),
)
