"""A transcript has no ids, times, results or folder. A command's outcome is always unknown."""

import os
import re
from pathlib import Path, PurePosixPath

from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.reader import LineReader, State
from sessions.indexers.base.records import Json
from sessions.indexers.base.tools import Tool, tagged, text_of
from sessions.model.events import Kind

TOOLS = {
    "Shell": Tool(Kind.COMMAND, "command", folder="working_directory"),
    "Read": Tool(Kind.READ, "path"),
    "Write": Tool(Kind.EDIT, "path", "contents"),
    "StrReplace": Tool(Kind.EDIT, "path", "new_string", "old_string"),
    "Task": Tool(Kind.SUBAGENT, "prompt"),
}
_SEPARATORS = re.compile(r"[^A-Za-z0-9]+")
_TIMESTAMP = re.compile(r"<timestamp>.*?</timestamp>")


class Transcript(LineReader[State]):
    def take(self, record: Json) -> None:
        if "role" not in record:
            return
        writer = EventWriter(self.session(self.source.key), TOOLS, self.line)
        content = record["message"]["content"]
        key = f"line{self.line}"
        if (folder := Path(self.source.path).parent).name == "subagents":
            writer.info.parent = folder.parent.name
            writer.info.relation = "subagent"
        if record["role"] == "user":
            text = text_of(content)
            writer.prompt(key, tagged(text, "user_query") or _TIMESTAMP.sub("", text))
            return
        for index, block in enumerate(content):
            if block["type"] != "tool_use":
                writer.say(
                    Kind.REPLY,
                    numbered(key, index),
                    text_of(block).rstrip().removesuffix("[REDACTED]"),
                )
                continue
            call = writer.finish(
                writer.call(f"{key}.{index}", block["name"], block.get("input")), ""
            )
            if not writer.info.cwd and call.kind in (Kind.READ, Kind.EDIT):
                above = map(str, PurePosixPath(call.text).parents)
                writer.info.cwd = next(
                    (each for each in above if _slug(each) == self._project()), ""
                )

    def describe(self) -> None:
        if self.state.sessions and not (info := self.session(self.source.key).info).cwd:
            info.cwd = _folder_named(self._project(), os.sep)

    def _project(self) -> str:
        return _slug(
            os.path.basename(self.source.path.rpartition(f"{os.sep}agent-transcripts{os.sep}")[0])
        )


def _slug(path: str) -> str:
    return _SEPARATORS.sub("-", path).strip("-")


def _folder_named(slug: str, under: str) -> str:
    """The folder on this machine that a slug stands for. A dash in it may have been any punctuation."""
    try:
        folders = [(entry.path, _slug(entry.name)) for entry in os.scandir(under) if entry.is_dir()]
    except OSError:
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
