"""Version 3: a snapshot of the whole history, in chunks, and a journal of what came since."""

import os
from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.answers import record_answers
from sessions.indexers.base.document import DocumentReader
from sessions.indexers.base.events import EventWriter, relation_of
from sessions.indexers.base.reader import State
from sessions.indexers.base.recorder import seconds
from sessions.indexers.base.records import Json, Log, Position, load_file
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.base.tools import Tool, brief, tagged, text_of, words_of
from sessions.model.events import Kind, Status

TOOLS = {
    "file_system.bash": Tool(Kind.COMMAND, "command"),
    "file_system.read_file": Tool(Kind.READ, "path"),
    "file_system.write_file": Tool(Kind.EDIT, "path", "content"),
    "file_system.search_replace": Tool(Kind.EDIT, "file_path", "new_str", "old_str", "content"),
    "vibe.todo": Tool(Kind.TODOS, "todos", "content"),
    "agents.spawn": Tool(Kind.SUBAGENT, "task"),
}
_ENDINGS = {
    "completed": Status.OK,
    "failed": Status.ERROR,
    "cancelled": Status.INTERRUPTED,
    "skipped": Status.REFUSED,
}


def find(root: str, scan: Scan) -> Iterator[Source]:
    for current in scan.glob(root, "unified/*/CURRENT"):
        store = os.path.dirname(current)
        journals = list(scan.glob(store, "journal/*.jsonl"))[-2:]
        yield Source(
            f"unified/{os.path.basename(store)}",
            current,
            (os.path.join(store, "meta.json"), *journals),
        )


class Summaries(State):
    # By compaction: its summary, then the prompts kept. Vibe holds only the latest.
    known: dict[str, list[str]] = {}


class Snapshot(DocumentReader):
    state_type = Summaries
    state: Summaries
    _imported_at = 0.0

    def tell(self, document: Json) -> None:
        generation = ("generations", document["generation"])
        manifest = self._load(*generation, "manifest.json")
        snapshot = self._load(*generation, "projection-state.json")["snapshot"]
        history = self._chunks(manifest["projection_state"]) or snapshot["history"]["entries"]
        entries = {entry.get("id"): entry for entry in history}
        compactions = [key for key, entry in entries.items() if entry.get("kind") == "compaction"]
        if compactions and compactions[-1] not in self.state.known:
            self.attempt(self._keep_summary, str(compactions[-1]), manifest["checkpoint"])
        journal = self._path(
            "journal", os.path.basename(manifest["recovery_journal_segment"]["path"])
        )
        if os.path.exists(journal):
            for record in Log(journal, Position(), self.report).records():
                self.attempt(_apply, record, entries, snapshot)
        writer = EventWriter(self.session(os.path.basename(self._path())), TOOLS)
        self.attempt(self._describe, writer, snapshot["session"])
        for entry in entries.values():
            self.attempt(self._take, writer, entry)

    def _path(self, *names: str) -> str:
        return os.path.join(os.path.dirname(self.source.path), *map(os.path.basename, names))

    def _load(self, *names: str) -> Any:
        return load_file(self._path(*names))

    def _chunks(self, part: Json) -> list[Json]:
        items = (
            item
            for name in part.get("chunks") or ()
            for item in self._load("chunks", f"{name}.json")
        )
        return [item for item in items if isinstance(item, dict)]

    def _keep_summary(self, key: str, checkpoint: Json) -> None:
        prompts = []
        for item in self._chunks(checkpoint):
            text = text_of(item["message"].get("content"))
            if item.get("source") != "injection":
                prompts.append(text)
            elif "<compaction_summary>" in text:
                self.state.known[key] = [tagged(text, "compaction_summary"), *prompts]
                return

    def _describe(self, writer: EventWriter, session: Json) -> None:
        info = writer.info
        meta = self._load("meta.json")
        info.parent = session.get("parentSessionId") or ""
        info.title = session.get("title") or ""
        info.relation = relation_of(info.parent, is_subagent=info.id.startswith("child-"))
        usage = session.get("tokenUsage") or {}
        writer.recorder.spend_in_all(
            whole_input=usage.get("inputTokens"),
            cache_read=usage.get("cachedInputTokens"),
            output=usage.get("outputTokens"),
        )
        if meta:
            info.title = meta.get("title") or info.title
            info.branch = meta.get("git_branch") or ""
            info.model = (meta.get("config") or {}).get("model_name", "")
            imported = meta.get("import_provenance")
            # From version 2, or from another session.
            if imported and imported["source"]["session_id"] != info.id:
                info.parent = imported["source"]["session_id"]
                info.relation = "fork"
                self._imported_at = seconds(imported["imported_at"]) or 0
        elif root := session.get("rootSessionId"):  # A child has none of its own.
            meta = load_file(
                os.path.join(os.path.dirname(self._path()), os.path.basename(root), "meta.json")
            )
        info.cwd = meta["environment"]["working_directory"] if meta else ""

    def _take(self, writer: EventWriter, entry: Json) -> None:
        key = entry["id"]
        writer.time = seconds(entry.get("createdAt"))
        writer.inherited = (writer.time or self._imported_at) < self._imported_at
        text = text_of(entry.get("content") or entry.get("text"))
        match entry["type"], entry.get("role"):
            case "message", "user" if entry.get("source") != "harness":
                writer.prompt(key, text or words_of(entry.get("content")))
            case "message", "user":
                writer.say(Kind.CONTEXT, key, text, name="injected")
            case "message", "assistant":
                writer.say(Kind.REPLY, key, text)
            case "reasoning", _:
                writer.say(Kind.THINKING, key, text)
            case "effect", _:
                _effect(writer, entry)
            case "checkpoint", _ if "summaryLength" in (details := entry.get("details") or {}):
                summary, *prompts = self.state.known.get(key, [""])
                trigger = "auto" if details.get("trigger") == "automatic" else "manual"
                writer.compaction(key, summary, trigger=trigger, kept_text=prompts)


def _apply(record: Json, entries: dict[Any, Json], snapshot: Json) -> None:
    if record.get("type") != "projection_delta":
        return
    for change in record["payload"]["delta"]:
        match change["op"]:
            case "append_entry" | "replace_entry":
                entries[change.get("id") or change["entry"]["id"]] = change["entry"]
            case "remove_entry":
                entries.pop(change["id"], None)
            case "set_history_entries":
                entries.clear()
                entries.update((entry["id"], entry) for entry in change["entries"])
            case "set_envelope":
                snapshot["session"] = change["state"]["session"]


def _effect(writer: EventWriter, entry: Json) -> None:
    detail = entry["detail"]
    state = entry["state"]
    call = writer.call(entry["id"], detail["toolName"], detail.get("input"), entry["id"])
    call.child = detail.get("childSessionId") or ""
    if status := _ENDINGS.get(state["status"]):
        result = (state.get("output") or {}).get("structured_content") or {}
        if call.kind is Kind.COMMAND and result:
            output = text_of([result.get("stdout"), result.get("stderr")])
        else:
            output = text_of(
                result.get("content") or (state.get("error") or {}).get("message")
            ) or brief(result)
        writer.time = seconds(entry.get("updatedAt"))
        writer.finish(
            call,
            output,
            Status.INTERRUPTED if result.get("timed_out") else status,
            result.get("returncode"),
        )
        record_answers(writer, call, result)
