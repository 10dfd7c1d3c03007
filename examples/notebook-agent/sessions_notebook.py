"""Notebook, a made-up agent that appends a line of JSON to `~/.notebook/ID.jsonl` for each step."""

from sessions.indexers.base.agent import Agent, LaunchForms
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.reader import LineReader, State
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.tools import Tool
from sessions.model.events import Kind

TOOLS = {
    "shell": Tool(Kind.COMMAND, "line"),
    "patch": Tool(Kind.EDIT, "file", new="after", old="before"),
}


class NotebookLog(LineReader[State]):
    def take(self, record: Json) -> None:
        session = self.session(self.source.key)
        writer = EventWriter(session, TOOLS, self.line, seconds(record["time"]))
        match record["type"]:
            case "start":
                writer.info.cwd = record["folder"]
            case "user":
                writer.prompt(record["id"], record["text"])
            case "model":
                writer.spend(call_id=record["id"], fresh=record["read"], output=record["wrote"])
                writer.say(Kind.REPLY, record["id"], record["text"])
            case "call":
                writer.call(record["id"], record["tool"], record["arguments"])
            case "result":
                writer.result(record["call"], record["text"], exit_code=record.get("code"))
            case _:
                self.report("a record of an unknown type")


AGENT = Agent(
    "notebook",
    "Notebook",
    roots=lambda home: [home.folder("NOTEBOOK_HOME", ".notebook")],
    find=lambda root, scan: scan.logs(root, "*.jsonl"),
    read=NotebookLog.read,
    tested="source",
    launch=LaunchForms(("notebook", "{prompt}")),
    resume=("notebook", "--resume", "{id}"),
)
