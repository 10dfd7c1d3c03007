"""DeepSeek Harness, in log formats 0 to 4."""

import os
import re
from collections.abc import Iterator

from msgspec import field

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.events import EventWriter, cut_ending, numbered, relation_of
from sessions.indexers.base.reader import LineReader, State
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.base.seen import Seen
from sessions.indexers.base.tools import Tool, text_of, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.model.events import Event, Kind, Status

TOOLS = {
    "bash": Tool(Kind.COMMAND, "command", folder="workdir"),
    "read": Tool(Kind.READ, "file_path"),
    "write": Tool(Kind.EDIT, "file_path", "content"),
    "edit": Tool(Kind.EDIT, "file_path", "new_string", "old_string"),
    "todo_write": Tool(Kind.TODOS, "todos", "content"),
    "skill": Tool(Kind.SKILL, "name"),
    "subagent": Tool(Kind.SUBAGENT, "prompt"),
}
_LOG_NAME = re.compile(r"session(?:\.v(\d+))?\.jsonl(?:\.zstd)?")
_BULKY = (
    "request/header",
    "system/",
    "agent/inbox",
    "step/",
    "assistant/chunk",
    "session/title-llm",
)
_FRAGMENTS = ("text-chunks", "reasoning-chunks", "tool-call-chunks")
_ROUTINE = {"runtime-context", "time-context", "skill-catalog", "compact-checkpoint", "compact"}
_ENDING = re.compile(r"\[(?:exit code: (-?\d+)|(timed out|killed by)[^\]]*)\]\s*\Z")
_JOB = re.compile(r"started (?:background )?(job|subagent) (\S+)")
_EXIT_CODE = re.compile(r"exit code: (-?\d+)")
_SKILL = re.compile(
    r"(?:Base directory for this skill: ([^\n]+).*?)?<skill_instructions>(.*)</skill_instructions>",
    re.S,
)


class DshState(State):
    # The keys of the events that the model still sees, by their record's `seq`.
    context: dict[int, list[str]] = {}
    calls: Seen = field(default_factory=Seen)
    seed_length: int = 0  # A fork's records below this `seq` are its parent's.
    reply: int = 0  # The `seq` of the latest reply, which its calls leave the context with.
    # The key of the call that started each child that is still at work.
    subagents: dict[str, str] = {}


class HarnessLog(LineReader[DshState]):
    state_type = DshState
    skip = tuple(f'{{"type":"{name}'.encode() for name in (*_BULKY, *_FRAGMENTS))

    def take(self, record: Json) -> None:
        writer = EventWriter(
            self.session(self.source.key), TOOLS, self.line, seconds(record.get("time"))
        )
        kind = record["type"]
        state = self.state
        if kind == "session":
            self._header(writer, record)
            return
        seq = int(record.get("seq", 0))
        data = record.get("data") or {}
        if kind == "session/end-seed" and data.get("inherited"):
            state.seed_length = min(state.seed_length, seq)
        writer.inherited = seq < state.seed_length
        events = [
            event for event in self._events(writer, kind, seq, data=data, record=record) if event
        ]
        if events and kind in ("user/message", "assistant/message", "tool/call"):
            state.context.setdefault(state.reply if kind == "tool/call" else seq, []).extend(
                e.key for e in events
            )

    def _header(self, writer: EventWriter, header: Json) -> None:
        info = writer.info
        info.cwd = header.get("cwd", "")
        info.parent = header.get("parentSession", "")
        info.relation = relation_of(info.parent, is_subagent=header.get("origin") == "subagent")
        self.state.seed_length = int(
            header.get("seedLength") or (1 << 62 if header.get("isSeeded") else 0)
        )

    def _events(
        self, writer: EventWriter, kind: str, seq: int, data: Json, record: Json
    ) -> list[Event | None]:
        key = f"seq{seq}"
        match kind:
            case "user/message":
                return [self._user(writer, data, data.get("id") or key)]
            case "assistant/message":
                return self._assistant(writer, seq, data)
            case "tool/call" if not self.state.calls.again(seq, data["callId"]):
                return [writer.call(data["callId"], data["name"], data.get("arguments"), key)]
            # One with a `surfaceOp` is a shortened copy.
            case "tool/result" if not isinstance(record.get("surfaceOp"), dict):
                self._result(writer, data)
            case "job/settled":
                _settle(writer, data)
            case "command/run":
                return [
                    writer.prompt(
                        data.get("commandId") or key,
                        f"/{data['name']} {data.get('args', '').strip()}",
                    )
                ]
            case "goal/change":
                goal = data.get("goal") or {}
                status = Status.OK if goal.get("phase") == "complete" else Status.RUNNING
                return [
                    writer.goal(
                        key, text_of(goal.get("objective")), status if goal else Status.INTERRUPTED
                    )
                ]
            case "compaction/summary":
                return [self._compaction(writer, data, data.get("compactionId") or key)]
            case "turn/end":
                return [_turn_end(writer, data.get("reason") or {}, key)]
            case "session/title":
                writer.info.title = data["title"]
            case "request/context":
                writer.info.context_window = data.get("contextWindow", 0)
            case _ if kind.startswith("user/") or "/" not in kind:
                pass_over(self.report, kind, data or record)
        return []

    def _user(self, writer: EventWriter, message: Json, key: str) -> Event | None:
        source = message["source"]
        content = message["content"]
        origin = source.get("plugin") or source["kind"]
        if origin == "user":  # A subagent's task has a second block, on how to report back.
            return writer.prompt(
                key, words_of(content[:1] if writer.info.relation == "subagent" else content)
            )
        if origin == "skill-invocation":
            return _unwrap_skill(writer.put(Kind.SKILL, key, text_of(content), name=source["name"]))
        if origin in _ROUTINE or source.get("form") == "snapshot":
            return None
        if call := self.state.subagents.pop(source.get("senderSessionId", ""), None):
            writer.recorder.amend(call, output=text_of(content[-1]))
        return writer.say(Kind.CONTEXT, key, text_of(content), name=origin)

    def _assistant(self, writer: EventWriter, seq: int, data: Json) -> list[Event | None]:
        message = data["message"]
        usage = data.get("usage")
        self.state.reply = seq
        writer.info.model = (message.get("source") or {}).get("model") or writer.info.model
        if usage:
            writer.spend(
                call_id=message.get("id"),
                fresh=usage.get("inputTokens"),
                cache_read=usage.get("cacheReadTokens"),
                cache_write=usage.get("cacheWriteTokens"),
                output=usage.get("outputTokens"),
            )
        kinds = {"text": Kind.REPLY, "reasoning": Kind.THINKING}
        key = message.get("id") or f"seq{seq}"
        blocks = (block for block in message["content"] if block["type"] in kinds)
        return [
            writer.say(kinds[block["type"]], numbered(key, at), block["text"])
            for at, block in enumerate(blocks)
        ]

    def _result(self, writer: EventWriter, data: Json) -> None:
        result = message = data["message"]
        call = writer.waiting(message.get("toolCallId") or message["source"]["callId"])
        if call is None:
            return
        if message["content"] and message["content"][0].get("type") == "tool-result":
            result = message["content"][0]
        output = text_of(result.get("content"))
        code = None
        status = Status.ERROR if result.get("isError") else Status.OK
        started = _JOB.match(output)
        if (data.get("error") or {}).get("code") == "ABORTED":
            status = Status.INTERRUPTED
        elif started and call.kind is Kind.SUBAGENT:
            call.child = started[2]
            self.state.subagents[started[2]] = call.key
        elif call.kind is Kind.COMMAND and status is Status.OK:
            bare, ending = cut_ending(_ENDING, output)
            if started and call.exit_code is None:
                status = Status.RUNNING
            elif ending and ending[2]:
                status = Status.INTERRUPTED
            else:
                output = bare
                code = int(ending[1]) if ending else call.exit_code or 0
        elif call.changes and (data.get("meta") or {}).get("operation") == "update":
            call.changes[0].action = "update"
        if writer.finish(call, output, status, code).kind is Kind.SKILL:
            _unwrap_skill(call)
        record_answers(writer, call)

    def _compaction(self, writer: EventWriter, data: Json, key: str) -> Event:
        context = self.state.context
        for seq in data["shadowedSeqs"]:
            context.pop(seq, None)
        trigger = "manual" if "sourceCommandId" in data else "auto"
        kept = [key for keys in context.values() for key in keys]
        return writer.compaction(key, text_of(data.get("summary")), trigger=trigger, kept_keys=kept)


def _settle(writer: EventWriter, job: Json) -> None:
    """A command's process ended: just before its result, or later if it ran in the background."""
    call = writer.waiting((job.get("toolCall") or {}).get("callId"))
    exited = _EXIT_CODE.match(job.get("detail", ""))
    if call and call.output:
        writer.finish(
            call,
            call.output,
            Status.OK if exited else Status.INTERRUPTED,
            exited and int(exited[1]),
        )
    elif call and exited:
        call.exit_code = int(exited[1])


def _turn_end(writer: EventWriter, reason: Json, key: str) -> Event | None:
    if reason.get("kind") == "aborted":
        return writer.interrupt(key)
    if reason.get("kind") == "error":
        return writer.failure(
            key, text_of((reason.get("error") or reason).get("message")) or "Error"
        )
    return None


def _unwrap_skill(skill: Event) -> Event:
    if wrapped := _SKILL.search(skill.text):
        skill.path = wrapped[1] or ""
        skill.text = wrapped[2].strip()
    return skill


def find(root: str, scan: Scan) -> Iterator[Source]:
    """A migrated session keeps its older files beside the newest."""
    names = (
        (path, _LOG_NAME.fullmatch(os.path.basename(path)))
        for path in scan.glob(root, "*/*/session*")
    )
    by_version = sorted((int(name[1] or 0), path) for path, name in names if name)
    newest = {os.path.dirname(path): path for _, path in by_version}
    return (Source(os.path.basename(folder), path) for folder, path in newest.items())


AGENT = Agent(
    "dsh",
    "DeepSeek Harness",
    roots=lambda home: [os.path.join(home.folder("DSH_HOME", ".dsh"), "sessions")],
    find=find,
    read=HarnessLog.read,
    tested="program",
    launch=LaunchForms(("dsh", "headless", "-"), stdin=True),  # It has no terminal interface.
    resume=("dsh", "headless", "--session-id", "{id}", "-"),
    session_variable="DSH_SESSION_ID",
    profile=Profile("DSH_HOME", ("sessions",)),
)
