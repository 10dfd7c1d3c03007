"""Version 2.

One conversation becomes several folders: a compaction starts a new one, and a resume may copy it.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sessions import debug
from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, Log, Position, load_file, records_in
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.base.tools import Tool, tagged, text_of, words_of
from sessions.indexers.families.chat import assistant_events
from sessions.model.events import IMAGE, Event, Kind, Status

TOOLS = {
    "bash": Tool(Kind.COMMAND, "command"),
    "read_file": Tool(Kind.READ, "file_path"),
    "write_file": Tool(Kind.EDIT, "file_path", "content"),
    "edit": Tool(Kind.EDIT, "file_path", "new_string", "old_string"),
    "todo": Tool(Kind.TODOS, "todos", "content"),
    "task": Tool(Kind.SUBAGENT, "task"),
    "skill": Tool(Kind.SKILL, "name"),
}
_HEAD_BYTES = 1024
_FIELD = re.compile(r'"(session_id|parent_session_id|start_time)":\s*"([^"]+)"')
_SCRATCHPAD = re.compile(r"\AScratchpad directory: .*\n.*\n\n")
_SUCCESS = re.compile(r"command: .*?\nstdout: (.*)\nstderr: (.*)\nreturncode: (-?\d+)", re.DOTALL)
_FAILURE = re.compile(r"\nReturn code: (-?\d+)\n?(.*)", re.DOTALL)
_STREAM = re.compile(r"^Std(?:err|out): ", re.MULTILINE)
_PRESERVED = re.compile(r"<previous_user_message>\n?(.*?)\n?</previous_user_message>", re.DOTALL)


class SessionFolder(NamedTuple):
    started: str
    id: str
    parent: str
    opening: str  # The id of its first message.
    log: str


def find(root: str, scan: Scan) -> Iterator[Source]:
    logs = [
        *scan.glob(root, "session_*/messages.jsonl"),
        *scan.glob(root, "session_*/agents/*/messages.jsonl"),
    ]
    threads: defaultdict[str, list[str]] = defaultdict(list)
    thread_of: dict[str, str] = {}  # By a folder's id, and by that of its first message.
    for folder in sorted(filter(None, map(_identify, logs))):
        thread = thread_of.get(folder.parent) or thread_of.get(folder.opening) or folder.id
        thread_of |= {name: thread for name in (folder.id, folder.opening) if name}
        threads[thread] += [folder.log, _meta_of(folder.log)]
    return (Source(thread, first, tuple(rest)) for thread, (first, *rest) in threads.items())


def _identify(log: str) -> SessionFolder | None:
    """`meta.json` is large, and what is wanted here stands at its top."""
    try:
        with open(_meta_of(log), "rb") as file:
            fields = dict(_FIELD.findall(file.read(_HEAD_BYTES).decode(errors="replace")))
        opening = str(_first_message(log).get("message_id") or "")
    except OSError:
        debug.log_unless_missing()
        return None
    if "session_id" not in fields:
        return None
    return SessionFolder(
        started=fields.get("start_time", ""),
        id=fields["session_id"],
        parent=fields.get("parent_session_id", ""),
        opening=opening,
        log=log,
    )


def _first_message(log: str) -> Json:
    return next(records_in(log), {})


def _meta_of(log: str) -> str:
    return os.path.join(os.path.dirname(log), "meta.json")


class Folders(DocumentReader):
    _input = 0
    _output = 0

    def load(self) -> list[str]:
        return [self.source.path, *self.source.companions][::2]

    def tell(self, document: list[str]) -> None:
        writer = EventWriter(self.session(self.source.key), TOOLS)
        seen = set[object]()
        for log in document:
            self.attempt(self._describe, writer, log)
            position = Position()
            for message in Log(log, position, self.report).records():
                writer.line = position.line
                self.attempt(self._take, writer, message, log, seen)

    def _describe(self, writer: EventWriter, log: str) -> None:
        info = writer.info
        meta = load_file(_meta_of(log))
        above = os.path.dirname(os.path.dirname(log))
        if os.path.basename(above) == "agents":
            spawner = _identify(os.path.join(os.path.dirname(above), "messages.jsonl"))
            info.parent = self._thread_of(spawner) if spawner else ""
            info.relation = "subagent"
        writer.time = seconds(meta.get("start_time"))  # Messages have no time.
        info.resume_id = meta["session_id"]
        info.cwd = meta["environment"]["working_directory"]
        info.branch = meta.get("git_branch") or ""
        info.commit = info.commit or meta.get("git_commit") or ""
        info.model = (meta.get("config") or {}).get("active_model", "")
        if meta.get("title_source", "auto") != "auto":  # Else it is the start of the first message.
            info.title = meta["title"]
        stats = meta.get("stats") or {}
        self._input += stats.get("session_prompt_tokens", 0)
        self._output += stats.get("session_completion_tokens", 0)
        writer.recorder.spend_in_all(fresh=self._input, output=self._output)

    def _thread_of(self, folder: SessionFolder) -> str:
        threads = find(os.path.dirname(os.path.dirname(folder.log)), Scan())
        return next(
            (log.key for log in threads if folder.log in (log.path, *log.companions)), folder.id
        )

    def _take(self, writer: EventWriter, message: Json, log: str, seen: set[object]) -> None:
        key = message.get("message_id")
        text = text_of(message.get("content"))
        events: list[Event | None] = []
        if key and key in seen:
            return
        seen.add(key)
        if message["role"] == "assistant":
            events += assistant_events(writer, message, key)
        elif message["role"] == "tool" and (call := writer.waiting(message.get("tool_call_id"))):
            _result(writer, call, text)
            record_answers(writer, call)
            call.child = _child(log, call.text) if call.kind is Kind.SUBAGENT else ""
        elif message["role"] == "user" and not message.get("injected"):
            typed = _SCRATCHPAD.sub("", words_of(message.get("content")))
            is_picture = not typed.strip() and message.get("images")
            events.append(writer.prompt(key, IMAGE if is_picture else typed))
        elif message["role"] == "user" and "<compaction_summary>" in text:
            events.append(
                writer.compaction(
                    key, tagged(text, "compaction_summary"), kept_text=_PRESERVED.findall(text)
                )
            )
        elif message["role"] == "user":
            events.append(writer.say(Kind.CONTEXT, key, text, name="injected"))
        for event in filter(None, events if log != self.source.path else ()):
            event.log = log


def _result(writer: EventWriter, call: Event, text: str) -> None:
    if text.startswith("<user_cancellation>"):
        writer.finish(
            call,
            tagged(text, "user_cancellation"),
            Status.INTERRUPTED if "interrupt" in text else Status.REFUSED,
        )
    elif text.startswith("<tool_error>"):
        error = tagged(text, "tool_error")
        if failure := _FAILURE.search(error):
            writer.finish(call, _STREAM.sub("", failure[2]), Status.ERROR, int(failure[1]))
        else:
            writer.finish(call, error, Status.INTERRUPTED if "timed out" in error else Status.ERROR)
    elif call.kind is Kind.COMMAND and (ran := _SUCCESS.fullmatch(text.rstrip())):
        writer.finish(call, ran[1] + ran[2], exit_code=int(ran[3]))
    else:
        writer.finish(call, text)


def _child(log: str, task: str) -> str:
    children = Scan().glob(os.path.dirname(log), "agents/*/messages.jsonl")
    given = (
        child for child in children if text_of(_first_message(child).get("content")).endswith(task)
    )
    return next((folder.id for folder in map(_identify, given) if folder), "")
