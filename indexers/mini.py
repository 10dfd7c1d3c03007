"""mini-swe-agent. Every run overwrites one file, so a run is known by its first reply."""

import hashlib
import re

from sessions.indexers.base.agent import Agent, LaunchForms
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.base.tools import Tool, text_of
from sessions.indexers.families.chat import assistant_events
from sessions.model.events import Kind, Status

TOOLS = {"bash": Tool(Kind.COMMAND, "command")}
_SUBMIT = "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
_NOT_RUN = "action was not executed"
_NEW_TASK = "The user added a new task: "
_TEMPLATE = "Please solve this issue: {{task}}\n\nYou can execute bash commands"
_AROUND_TASK = re.compile(r"([^{}]*)\{\{\s*task\s*\}\}([^{]{0,40})")


class MiniReader(DocumentReader):
    def tell(self, document: Json) -> None:
        messages = document["messages"]
        about = document["info"]
        first = next((message for message in messages if message.get("role") == "assistant"), None)
        if first is None or not document["trajectory_format"].startswith("mini-swe-agent"):
            return
        started = (first.get("extra") or {}).get("timestamp")
        run = hashlib.blake2b(repr(started or first).encode(), digest_size=8).hexdigest()
        writer = EventWriter(self.session(run), TOOLS, time=seconds(started))
        config = about.get("config") or {}
        info = writer.info
        info.version = about.get("mini_version", "")
        info.model = (config.get("model") or {}).get("model_name", "")
        info.cwd = (config.get("environment") or {}).get("cwd", "")
        template = (config.get("agent") or {}).get("instance_template") or _TEMPLATE
        writer.prompt("message1", _task(text_of(messages[1]["content"]), template))
        for index, message in enumerate(messages[2:], 2):
            self.attempt(_take, writer, message, f"message{index}")


def _task(text: str, template: str) -> str:
    around = _AROUND_TASK.search(template)
    before, after = around.groups() if around else ("", "")
    text = text.partition(before)[2] if before and before in text else text
    return text.rpartition(after)[0] if after.strip() and after in text else text


def _take(writer: EventWriter, message: Json, key: str) -> None:
    extra = message.get("extra") or {}
    text = text_of(message.get("content"))
    writer.time = seconds(extra.get("timestamp")) or writer.time
    if message["role"] == "assistant":
        usage = (extra.get("response") or {}).get("usage") or {}
        writer.spend(
            whole_input=usage.get("prompt_tokens"),
            cache_read=(usage.get("prompt_tokens_details") or {}).get("cached_tokens"),
            cache_write=usage.get("cache_creation_input_tokens"),
            output=usage.get("completion_tokens"),
        )
        assistant_events(writer, message | {"tool_calls": None}, key)
        for action in extra.get("actions") or ():
            if action["command"].strip() != _SUBMIT:
                writer.call(action.get("tool_call_id"), "bash", action, key)
    elif "returncode" in extra:
        output = text_of(extra.get("raw_output"))
        trouble = text_of(extra.get("exception_info"))
        if trouble:
            status = Status.REFUSED if trouble == _NOT_RUN else Status.INTERRUPTED
            writer.result(message.get("tool_call_id"), output or trouble, status)
        else:
            writer.result(message.get("tool_call_id"), output, exit_code=extra["returncode"])
    elif extra.get("interrupt_type") == "UserNewTask":
        writer.prompt(key, text.removeprefix(_NEW_TASK))
    elif message["role"] == "user":
        writer.say(Kind.CONTEXT, key, text, name=extra.get("interrupt_type", "injected"))


def roots(home: Home) -> list[str]:
    chosen = home.named("MSWEA_GLOBAL_CONFIG_DIR")
    return [chosen] if chosen else home.app_folders("mini-swe-agent")


def find(root: str, scan: Scan) -> list[Source]:
    return [Source(path, path) for path in scan.glob(root, "*.traj.json")]


AGENT = Agent(
    "mini",
    "mini-swe-agent",
    roots=roots,
    find=find,
    read=MiniReader.read,
    tested="program",
    launch=LaunchForms(("mini", "-t", "{prompt}")),
    rule_files=(),
)
