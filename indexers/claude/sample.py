"""A made-up session as Claude Code would log it."""

import os
from collections.abc import Iterator

from sessions.indexers.base.native import publish
from sessions.indexers.base.records import Json
from sessions.indexers.base.sample import Scene, iso
from sessions.indexers.base.scan import Home
from sessions.indexers.claude import root
from sessions.indexers.claude.native import project_folder
from sessions.model.events import Kind
from sessions.model.session import SessionInfo


def write(home: Home, info: SessionInfo, scenes: list[Scene]) -> None:
    session, _, agent = info.id.partition(":")
    rows: list[Json] = []
    for scene in scenes:
        for row in _rows(scene, info):
            about = {
                "sessionId": session,
                "cwd": info.cwd,
                "gitBranch": info.branch,
                "isSidechain": bool(agent),
            }
            chain = {
                "uuid": f"{agent or session}-{len(rows)}",
                "parentUuid": rows[-1]["uuid"] if rows else None,
            }
            rows.append(row | about | chain | {"timestamp": iso(scene.time)})
    name = os.path.join(session, "subagents", f"agent-{agent}") if agent else session
    title = {"type": "ai-title", "aiTitle": info.title}
    publish(
        os.path.join(root(home), "projects", project_folder(info.cwd), f"{name}.jsonl"),
        [*rows, title],
    )


def _rows(scene: Scene, info: SessionInfo) -> Iterator[Json]:
    def answer(block: Json) -> Json:
        usage = {
            "input_tokens": 400,
            "cache_read_input_tokens": scene.context,
            "output_tokens": 180,
        }
        return {
            "type": "assistant",
            "message": {"id": scene.key, "model": info.model, "content": [block], "usage": usage},
        }

    if scene.kind in (Kind.PROMPT, Kind.TASK):
        yield {"type": "user", "message": {"content": scene.text}}
    elif scene.kind is Kind.REPLY:
        yield answer({"type": "text", "text": scene.text})
    elif scene.compaction:
        sizes = {
            "preTokens": scene.compaction.tokens_before,
            "postTokens": scene.compaction.tokens_after,
        }
        yield {
            "type": "system",
            "subtype": "compact_boundary",
            "compactMetadata": {"trigger": "auto", **sizes},
        }
        yield {"type": "user", "isCompactSummary": True, "message": {"content": scene.text}}
    else:
        name, arguments = _call(scene, os.path.join(info.cwd, scene.text))
        yield answer({"type": "tool_use", "id": scene.key, "name": name, "input": arguments})
        text = scene.output
        if scene.exit_code:
            text = f"Exit code {scene.exit_code}\n{text}"
        result = {
            "type": "tool_result",
            "tool_use_id": scene.key,
            "content": text,
            "is_error": bool(scene.exit_code),
        }
        yield {
            "type": "user",
            "message": {"content": [result]},
            "toolUseResult": {"agentId": scene.child.partition(":")[2]},
        }


def _call(scene: Scene, path: str) -> tuple[str, Json]:
    match scene.kind:
        case Kind.COMMAND:
            return "Bash", {"command": scene.text}
        case Kind.READ:
            return "Read", {"file_path": path}
        case Kind.SUBAGENT:
            return "Agent", {"prompt": scene.text}
        case Kind.TODOS:
            return "TodoWrite", {
                "todos": [{"content": todo.text, "status": todo.status} for todo in scene.todos]
            }
        case _ if scene.before:
            return "Edit", {
                "file_path": path,
                "old_string": scene.before,
                "new_string": scene.after,
            }
        case _:
            return "Write", {"file_path": path, "content": scene.after}


SAMPLE = write
