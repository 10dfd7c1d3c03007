"""A transcript has no ids, results or folder, and times only on some prompts.

A command's outcome is always unknown.
"""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath

from sessions import debug
from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.reader import LineReader, State
from sessions.indexers.base.records import Json, read_text
from sessions.indexers.base.tools import Tool, text_of, words_of
from sessions.indexers.base.unknown import pass_over
from sessions.indexers.cursor import plain_text, prompts
from sessions.model.batch import Batch
from sessions.model.events import Event, FileChange, Kind

TOOLS = {
    "Shell": Tool(Kind.COMMAND, "command", folder="working_directory"),
    "Read": Tool(Kind.READ, "path"),
    "ReadFile": Tool(Kind.READ, "path"),
    "Write": Tool(Kind.EDIT, "path", "contents"),
    "StrReplace": Tool(Kind.EDIT, "path", "new_string", "old_string"),
    "Delete": Tool(Kind.EDIT, "path"),
    "Task": Tool(Kind.SUBAGENT, "prompt"),
    "Subagent": Tool(Kind.SUBAGENT, "prompt"),
}
_SEPARATORS = re.compile(r"[^A-Za-z0-9]+")
_HOLDERS = ("agent-transcripts", "subagents")  # Their files are named after their chats.


def chat_id(path: str) -> str:
    """A chat's folder has its id, whatever the file in it is called."""
    file = Path(path)
    return file.stem if file.parent.name in _HOLDERS else file.parent.name


class CursorTranscriptState(State):
    line: int | None = None  # Of the latest record.
    on_line: int = 0  # How many records came before it on that line.


class CursorTranscriptReader(LineReader[CursorTranscriptState]):
    state_type = CursorTranscriptState

    def batches(self) -> Iterator[Batch]:
        if self.source.path.endswith(".jsonl"):
            yield from super().batches()
            return
        self.restart()
        for line, record in plain_text.records_of(read_text(self.source.path)):
            self.attempt(self._record, record, line)
        yield self.flush()

    def take(self, record: Json) -> None:
        self._record(record, self.line)

    def _record(self, record: Json, line: int | None) -> None:
        writer = EventWriter(self.session(self._chat), TOOLS, line)
        key = self._key(line)
        parent, is_child, _ = self.source.path.rpartition(f"{os.sep}subagents{os.sep}")
        if is_child and "agent-transcripts" in parent:
            writer.info.parent = os.path.basename(parent)
            writer.info.relation = "subagent"
        role = record.get("role") or record.get("type")
        message = record.get("message")
        content = (
            message["content"] if isinstance(message, dict) else record.get("content", message)
        )
        if role == "user":
            text = words_of(content)
            writer.time = prompts.time_in(text)
            writer.prompt(key, prompts.typed_in(text))
        elif role == "assistant":
            blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
            for index, block in enumerate(blocks):
                self._block(writer, block, key, index)
        elif role == "turn_ended" and record.get("status") == "error":
            writer.failure(key, text_of(record.get("error")) or "The turn ended with an error")
        elif role != "turn_ended":
            pass_over(self.report, role, record)

    @cached_property
    def _chat(self) -> str:
        return chat_id(self.source.path)

    def _key(self, line: int | None) -> str:
        """A line holds several records when a newline was lost."""
        self.state.on_line = self.state.on_line + 1 if line == self.state.line else 0
        self.state.line = line
        return f"line{line}" + (f"+{self.state.on_line}" if self.state.on_line else "")

    def _block(self, writer: EventWriter, block: Json, key: str, index: int) -> None:
        if block["type"] == "thinking":
            writer.say(Kind.THINKING, numbered(key, index), block.get("thinking"))
        elif block["type"] != "tool_use":
            text = text_of(block).rstrip().removesuffix("[REDACTED]")
            writer.say(Kind.REPLY, numbered(key, index), text)
        else:
            call = writer.call(f"{key}.{index}", block["name"], block.get("input"))
            writer.finish(call, "")
            if call.name == "Delete" and call.changes:
                call.changes = [FileChange(call.text, "delete")]
            writer.info.cwd = writer.info.cwd or self._folder_above(call)

    def _folder_above(self, call: Event) -> str:
        """The folder above the call's path whose slug names this project, if any."""
        path = call.text if call.kind in (Kind.READ, Kind.EDIT) else call.cwd
        parsed = PureWindowsPath(path) if PureWindowsPath(path).drive else PurePosixPath(path)
        folders = map(str, (parsed, *parsed.parents))
        project = self._project().casefold()
        return next((folder for folder in folders if _slug(folder).casefold() == project), "")

    def describe(self) -> None:
        if self.state.sessions:
            info = self.session(self._chat).info
            info.cwd = info.cwd or _folder_of(self._project())

    def _project(self) -> str:
        return _slug(
            os.path.basename(self.source.path.rpartition(f"{os.sep}agent-transcripts{os.sep}")[0])
        )


def _slug(path: str) -> str:
    return _SEPARATORS.sub("-", path).strip("-")


def _folder_of(slug: str) -> str:
    """On Windows a slug begins with the letter of its drive."""
    if os.name == "nt" and slug[1:2] == "-":
        return _folder_named(slug[2:], f"{slug[0].upper()}:{os.sep}")
    return _folder_named(slug, os.sep)


def _folder_named(slug: str, under: str) -> str:
    """The folder on this machine that a slug stands for.

    A dash in it may have been any punctuation.
    """
    try:
        folders = [(entry.path, _slug(entry.name)) for entry in os.scandir(under) if entry.is_dir()]
    except OSError:
        debug.log_unless_missing()
        return ""
    for path, name in folders:
        if name == slug:
            return path
        if (
            name
            and slug.startswith(f"{name}-")
            and (found := _folder_named(slug[len(name) + 1 :], path))
        ):
            return found
    return ""
