"""OpenHands, which keeps each event in a file of its own."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.reader import Reader, State
from sessions.indexers.base.recorder import local_seconds
from sessions.indexers.base.records import Json, load_file
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.base.tools import Tool, text_of, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.indexers.families.editor_tool import EDITOR_TOOLS, begin_call
from sessions.model.batch import Batch
from sessions.model.events import Event, Kind, Status
from sessions.model.session import SessionInfo

TOOLS = EDITOR_TOOLS | {
    "terminal": Tool(Kind.COMMAND, "command"),
    "execute_bash": Tool(Kind.COMMAND, "command"),
    "task_tracker": Tool(Kind.TODOS, "task_list", "title"),
    "task": Tool(Kind.SUBAGENT, "prompt"),
    "invoke_skill": Tool(Kind.SKILL, "name"),
}
_EVENT_FILE = re.compile(r"event-(\d+)-.*\.json")
_FILES_PER_BATCH = 2000
_UNFINISHED = -1  # The exit code of a command that has not ended.
_FAILURES = {"AgentErrorEvent": Status.ERROR, "UserRejectObservation": Status.REFUSED}


class FolderState(State):
    last: str = ""  # The name of the latest file read.
    # By the id of each record that the model still sees: the keys of its events.
    context: dict[str, list[str]] = {}
    running: str = ""  # The command that still occupies the terminal.


class EventFiles(Reader[FolderState]):
    state_type = FolderState

    def batches(self) -> Iterator[Batch]:
        names = _event_files(self.source.path)
        if self.state.last and self.state.last not in names:
            self.restart()
        names = names[names.index(self.state.last) + 1 :] if self.state.last else names
        writer = EventWriter(self.session(self.source.key), TOOLS)
        self.attempt(self._describe, writer.info)
        for count, name in enumerate(names, 1):
            record = load_file(os.path.join(self.source.path, name))
            if record is None and name == names[-1]:
                break  # It is still being written.
            self.attempt(self._take, writer, record)
            self.state.last = name
            if count % _FILES_PER_BATCH == 0:
                yield self.flush()
        yield self.flush()

    def _describe(self, info: SessionInfo) -> None:
        if (above := Path(self.source.path).parents[1]).name == "subagents":
            info.parent = above.parent.name
            info.relation = "subagent"
        if base := load_file(self.source.companions[0]):
            info.cwd = base["workspace"]["working_dir"]
            info.model = base["agent"]["llm"]["model"]
            metrics = (base.get("stats") or {}).get("usage_to_metrics", {})
            usages = [
                metric.get("accumulated_token_usage") or {}
                for name, metric in metrics.items()
                if ":" not in name
            ]
            self.session(info.id).spend_in_all(
                whole_input=sum(usage.get("prompt_tokens", 0) for usage in usages),
                cache_read=sum(usage.get("cache_read_tokens", 0) for usage in usages),
                cache_write=sum(usage.get("cache_write_tokens", 0) for usage in usages),
                output=sum(usage.get("completion_tokens", 0) for usage in usages),
            )

    def _take(self, writer: EventWriter, record: Json) -> None:
        key = str(record["id"])
        writer.time = local_seconds(record.get("timestamp"))
        context = self.state.context
        events: list[Event | None] = []
        match record["kind"]:
            case "MessageEvent":
                events = _message(writer, key, record)
            case "ActionEvent":
                events = _action(writer, key, record)
            case "ObservationEvent" if call := writer.waiting(record.get("tool_call_id")):
                self._observe(writer, call, record["observation"])
            case kind if kind in _FAILURES:
                reason = text_of(record.get("error") or record.get("rejection_reason"))
                writer.result(record.get("tool_call_id"), reason, _FAILURES[kind])
            case "Condensation":
                for forgotten in record["forgotten_event_ids"]:
                    context.pop(forgotten, None)
                kept = list(chain.from_iterable(context.values()))
                writer.compaction(key, text_of(record.get("summary")), kept_keys=kept)
            case "ConversationErrorEvent":
                writer.failure(key, record.get("detail"))
            case kind:
                pass_over(self.report, kind, record)
        if keys := [event.key for event in events if event]:
            context[key] = keys

    def _observe(self, writer: EventWriter, call: Event, observation: Json) -> None:
        output = text_of(observation.get("content"))
        code = observation.get("exit_code")
        status = Status.ERROR if observation.get("is_error") else Status.OK
        if call.kind is Kind.SUBAGENT:
            call.child = self._child(call.text)
        if call.kind is Kind.COMMAND and code == _UNFINISHED:
            status = Status.RUNNING
            code = None
            self.state.running = call.key
        elif call.name == "terminal" and call.kind is Kind.TOOL and code not in (None, _UNFINISHED):
            running = self.state.running
            self.state.running = ""
            if running and (command := writer.waiting(running)):
                writer.finish(command, command.output + output, status, code)
        writer.finish(call, output, status, code)

    def _child(self, task: str) -> str:
        """Find the subagent's folder that opens with this task. Nothing else names it."""
        for path in Scan().glob(
            os.path.dirname(self.source.path), "subagents/*/events/event-00001-*.json"
        ):
            if text_of(((load_file(path) or {}).get("llm_message") or {}).get("content")) == task:
                return Path(path).parents[1].name
        return ""


def _message(writer: EventWriter, key: str, record: Json) -> list[Event | None]:
    text = words_of(record["llm_message"]["content"])
    if record["source"] == "agent":
        return [writer.say(Kind.REPLY, key, text)]
    if record["source"] != "user":
        return [writer.say(Kind.CONTEXT, key, text, name=record["source"])]
    injected = text_of(record.get("extended_content"))
    skills = ", ".join(record.get("activated_skills") or ())
    kind = Kind.SKILL if skills else Kind.CONTEXT
    return [
        writer.prompt(key, text),
        writer.say(kind, numbered(key, 1), injected, name=skills or "injected"),
    ]


def _action(writer: EventWriter, key: str, record: Json) -> list[Event | None]:
    name = record["tool_name"]
    action = dict(record.get("action") or {})
    action.pop("kind", None)
    events = [
        writer.say(Kind.THINKING, numbered(key, 1), record.get("reasoning_content")),
        writer.say(Kind.REPLY, key, text_of(record.get("thought"))),
    ]
    if name in ("finish", "think"):
        kind, text = (
            (Kind.REPLY, action.get("message"))
            if name == "finish"
            else (Kind.THINKING, action.get("thought"))
        )
        return [*events, writer.say(kind, numbered(key, 2), text)]
    # Keys for the running command, or a wait for it.
    if action.get("is_input") or action.get("command") == "":
        action = {"input": action.get("command")}
    elif name == "task_tracker" and action.get("command") != "plan":
        action.pop("task_list", None)
    return [*events, begin_call(writer, record["tool_call_id"], name, arguments=action, within=key)]


def _event_files(folder: str) -> list[str]:
    found = filter(None, map(_EVENT_FILE.fullmatch, os.listdir(folder)))
    return [name[0] for name in sorted(found, key=lambda name: int(name[1]))]


def roots(home: Home) -> list[str]:
    chosen = home.named("OPENHANDS_CONVERSATIONS_DIR")
    return [
        chosen
        or os.path.join(home.folder("OPENHANDS_PERSISTENCE_DIR", ".openhands"), "conversations")
    ]


def find(root: str, scan: Scan) -> Iterator[Source]:
    for events in (*scan.glob(root, "*/events"), *scan.glob(root, "*/subagents/*/events")):
        folder = os.path.dirname(events)
        yield Source(os.path.basename(folder), events, (os.path.join(folder, "base_state.json"),))


AGENT = Agent(
    "openhands",
    "OpenHands",
    roots=roots,
    find=find,
    read=EventFiles.read,
    tested="program",
    launch=LaunchForms(("openhands", "-t", "{prompt}")),
    resume=("openhands", "--resume", "{id}"),
    profile=Profile("OPENHANDS_PERSISTENCE_DIR", ("conversations",)),
)
