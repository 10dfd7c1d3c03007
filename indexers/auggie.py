"""Augment's Auggie CLI. A session is one document, with an entry for each model call."""

import os
import re
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, LaunchForms
from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, loads
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.base.tools import Tool, diff, text_of
from sessions.model.events import IMAGE, FileChange, Kind, Status

TOOLS = {
    "launch-process": Tool(Kind.COMMAND, "command", folder="cwd"),
    "view": Tool(Kind.READ, "path"),
    "save-file": Tool(Kind.EDIT, "path", "file_content"),
    "str-replace-editor": Tool(Kind.EDIT, "path", "new_str", "old_str"),
}
_BACKUP = re.compile(r"-backup\d*$")
_NUMBERED_NEW = re.compile(r"new_str(_\d+)")
_RETURN_CODE = re.compile(r"<return-code>\s*(-?\d+)\s*</return-code>")
_STREAM = re.compile(r"<(output|stdout|stderr)>\n?(.*)</\1>", re.DOTALL)
_TEXT_NODE = 0


class AuggieReader(DocumentReader):
    def tell(self, document: Json) -> None:
        session = self.session(document.get("sessionId") or self.source.key)
        writer = EventWriter(session, TOOLS, time=seconds(document.get("created")))
        writer.info.title = document.get("customTitle") or document.get("title", "")
        for index, entry in enumerate(document["chatHistory"]):
            self.attempt(_entry, writer, entry, index)
        writer.info.model = writer.info.model or (document.get("agentState") or {}).get(
            "modelId", ""
        )


def _entry(writer: EventWriter, entry: Json, index: int) -> None:
    exchange = entry["exchange"]
    key = exchange.get("request_id") or f"entry{index}"
    finished = seconds(entry.get("finishedAt"))
    if index or not writer.time:  # The first prompt has the session's time.
        writer.time = finished or writer.time
    _request(writer, exchange, key, is_summary=bool(entry.get("isHistorySummary")))
    writer.time = finished or writer.time
    _response(writer, exchange, f"{key}.response")


def _request(writer: EventWriter, exchange: Json, key: str, is_summary: bool) -> None:
    """The numbers in a node's `type` differ between requests and responses, so its fields tell."""
    nodes = exchange.get("request_nodes") or []
    for state in _with(nodes, "ide_state_node"):
        writer.info.cwd = writer.info.cwd or _folder(state)
    for result in _with(nodes, "tool_result_node"):
        _result(writer, result)
    text = text_of([node.get("content") for node in _with(nodes, "text_node")])
    text = text or text_of(exchange.get("request_message"))
    summaries = _with(nodes, "history_summary_node")
    if summaries or is_summary:
        summary = text_of([node.get("summary_text") for node in summaries])
        writer.compaction(f"{key}.summary", summary or (text if is_summary else ""))
    if not is_summary:
        is_picture = not text.strip() and _with(nodes, "image_node")
        writer.prompt(key, IMAGE if is_picture else text)


def _response(writer: EventWriter, exchange: Json, key: str) -> None:
    nodes = exchange.get("response_nodes") or []
    writer.info.model = exchange.get("model_id") or writer.info.model
    for usage in _with(nodes, "token_usage")[-1:]:  # Earlier ones are from the same call.
        writer.spend(
            call_id=key,
            fresh=usage.get("input_tokens"),
            cache_read=usage.get("cache_read_input_tokens"),
            cache_write=usage.get("cache_creation_input_tokens"),
            output=usage.get("output_tokens"),
        )
        writer.info.context_window = usage.get("max_context_tokens") or writer.info.context_window
    thoughts = [_thought(thinking) for thinking in _with(nodes, "thinking")]
    writer.say(Kind.THINKING, numbered(key, 1), text_of(thoughts))
    said = [node.get("content") for node in nodes if node.get("type") == _TEXT_NODE]
    writer.say(Kind.REPLY, key, text_of(said) or exchange.get("response_text"))
    for use in _with(nodes, "tool_use"):
        _call(writer, use, key)


def _with(nodes: list[Json], field: str) -> list[Json]:
    return [node[field] for node in nodes if node.get(field)]


def _thought(thinking: Json | str) -> object:
    if isinstance(thinking, str):
        return thinking
    return thinking.get("content") or thinking.get("summary")


def _folder(state: Json) -> str:
    folders = [
        folder.get("folder_root") or folder.get("repository_root")
        for folder in state.get("workspace_folders") or ()
    ]
    folders.append((state.get("current_terminal") or {}).get("current_working_directory"))
    return text_of(next(filter(None, folders), ""))


def _call(writer: EventWriter, use: Json, key: str) -> None:
    arguments = use.get("input_json") or {}
    if isinstance(arguments, str):
        arguments = loads(arguments) or {}
    call = writer.call(use["tool_use_id"], use["tool_name"], arguments, key)
    call.time = seconds(use.get("started_at_ms")) or call.time
    if call.name == "remove-files" and (paths := arguments.get("file_paths")):
        call.kind = Kind.EDIT
        call.text = "\n".join(paths)
        call.changes = [FileChange(path, "delete") for path in paths]
    elif call.changes and (replacements := _numbered_replacements(arguments)):
        call.changes[0].diff = "\n".join(replacements)


def _numbered_replacements(arguments: Json) -> list[str]:
    """The hunks of an edit whose arguments are `old_str_1`, `new_str_1` and so on."""
    names = filter(None, map(_NUMBERED_NEW.fullmatch, arguments))
    return [
        diff(text_of(arguments.get(f"old_str{name[1]}")), text_of(arguments[name[0]]))
        for name in names
    ]


def _result(writer: EventWriter, result: Json) -> None:
    call = writer.waiting(result["tool_use_id"])
    if call is None:
        return
    output = text_of(result.get("content"))
    status = Status.ERROR if result.get("is_error") else Status.OK
    exited = _RETURN_CODE.search(output) if call.kind is Kind.COMMAND else None
    if exited:
        streams = _STREAM.findall(output, exited.end())
        output = text_of([text.rstrip("\n") for _, text in streams])
    writer.finish(call, output, status, int(exited[1]) if exited else None)
    record_answers(writer, call)


def find(root: str, scan: Scan) -> Iterator[Source]:
    return (log for log in scan.logs(root, "*.json") if not _BACKUP.search(log.key))


AGENT = Agent(
    "auggie",
    "Auggie",
    # The login lies beside this folder, in `session.json`.
    roots=lambda home: [os.path.join(home.path, ".augment", "sessions")],
    find=find,
    read=AuggieReader.read,
    tested="source",
    launch=LaunchForms(("auggie", "{prompt}")),
    resume=("auggie", "--resume", "{id}"),
)
