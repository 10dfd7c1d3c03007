"""A made-up session as Kimi Code would log it."""

import os
from collections.abc import Iterator

from sessions.indexers.base.native import publish
from sessions.indexers.base.records import Json
from sessions.indexers.base.sample import Scene
from sessions.indexers.base.scan import Home
from sessions.indexers.kimi import root
from sessions.indexers.kimi.native import bucket
from sessions.model.events import Kind
from sessions.model.session import SessionInfo


def write(home: Home, info: SessionInfo, scenes: list[Scene]) -> None:
    folder = os.path.join(root(home), "sessions", bucket(info.cwd), info.id)
    publish(
        os.path.join(folder, "state.json"),
        [{"cwd": info.cwd, "title": info.title, "isCustomTitle": True}],
    )
    opening = [
        {"type": "metadata", "protocol_version": "1.5"},
        {"type": "llm.request", "model": info.model},
    ]
    records = (
        record | {"time": int((scene.time or 0) * 1000)}
        for scene in scenes
        for record in _records(scene)
    )
    publish(os.path.join(folder, "agents", "main", "wire.jsonl"), [*opening, *records])


def _records(scene: Scene) -> Iterator[Json]:
    if scene.kind is Kind.PROMPT:
        message = {"role": "user", "content": [{"type": "text", "text": scene.text}]}
        yield {"type": "context.append_message", "message": message}
        return
    yield {
        "type": "usage.record",
        "usage": {"inputOther": 400, "inputCacheRead": scene.context, "output": 180},
    }
    if scene.kind is Kind.REPLY:
        yield _loop("content.part", part={"type": "text", "text": scene.text})
        return
    name, arguments = _call(scene)
    yield _loop("tool.call", toolCallId=scene.key, name=name, args=arguments)
    output = scene.output
    if scene.exit_code:
        output += f"\nCommand failed with exit code: {scene.exit_code}."
    yield _loop(
        "tool.result",
        toolCallId=scene.key,
        result={"output": output, "isError": bool(scene.exit_code)},
    )


def _call(scene: Scene) -> tuple[str, Json]:
    match scene.kind:
        case Kind.COMMAND:
            return "Bash", {"command": scene.text}
        case Kind.READ:
            return "Read", {"path": scene.text}
        case _ if scene.before:
            return "Edit", {
                "path": scene.text,
                "old_string": scene.before,
                "new_string": scene.after,
            }
        case _:
            return "Write", {"path": scene.text, "content": scene.after}


def _loop(kind: str, **fields: object) -> Json:
    return {"type": "context.append_loop_event", "event": {"type": kind, **fields}}


SAMPLE = write
