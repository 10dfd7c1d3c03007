"""A made-up session as Codex would log it."""

import json
import os
from collections.abc import Iterator

from sessions.indexers.base.native import publish
from sessions.indexers.base.records import Json, Log, Position
from sessions.indexers.base.sample import Scene, iso
from sessions.indexers.base.scan import Home
from sessions.indexers.codex import root
from sessions.indexers.families.rollout.files import TITLES
from sessions.model.events import Kind
from sessions.model.session import SessionInfo


def write(home: Home, info: SessionInfo, scenes: list[Scene]) -> None:
    began = iso(scenes[0].time)
    meta = {"id": info.id, "cwd": info.cwd, "source": "cli", "git": {"branch": info.branch}}
    records = [(began, "session_meta", meta), (began, "turn_context", {"model": info.model})]
    records += [(iso(scene.time), *record) for scene in scenes for record in _records(scene)]
    name = f"rollout-{began[:19].replace(':', '-')}-{info.id}.jsonl"
    lines = (
        {"timestamp": time, "type": kind, "payload": payload} for time, kind, payload in records
    )
    publish(os.path.join(root(home), "sessions", *began[:10].split("-"), name), lines)
    index = os.path.join(root(home), TITLES)
    titles = list(Log(index, Position(), print).records()) if os.path.exists(index) else []
    publish(index, [*titles, {"id": info.id, "thread_name": info.title}])


def _records(scene: Scene) -> Iterator[tuple[str, Json]]:
    if scene.kind is Kind.COMPACTION:
        yield "compacted", {"message": scene.text}
        return
    if scene.kind is not Kind.PROMPT:
        usage = {
            "input_tokens": scene.context + 400,
            "cached_input_tokens": scene.context,
            "output_tokens": 180,
        }
        yield "token_usage_record", {"usage": usage}
    if scene.kind in (Kind.PROMPT, Kind.REPLY):
        role = "user" if scene.kind is Kind.PROMPT else "assistant"
        yield "response_item", {"type": "message", "role": role, "content": [{"text": scene.text}]}
        return
    name, arguments = _call(scene)
    yield (
        "response_item",
        {
            "type": "function_call",
            "call_id": scene.key,
            "name": name,
            "arguments": json.dumps(arguments),
        },
    )
    output = f"Process exited with code {scene.exit_code or 0}\nOutput:\n{scene.output}"
    yield "response_item", {"type": "function_call_output", "call_id": scene.key, "output": output}


def _call(scene: Scene) -> tuple[str, Json]:
    if scene.kind is Kind.TODOS:
        return "update_plan", {
            "plan": [{"step": todo.text, "status": todo.status} for todo in scene.todos]
        }
    if scene.kind is not Kind.EDIT:
        return "exec_command", {
            "cmd": f"cat {scene.text}" if scene.kind is Kind.READ else scene.text
        }
    head = f"*** Update File: {scene.text}\n@@" if scene.before else f"*** Add File: {scene.text}"
    lines = [
        *(f"-{line}" for line in scene.before.splitlines()),
        *(f"+{line}" for line in scene.after.splitlines()),
    ]
    return "apply_patch", {"input": "\n".join(["*** Begin Patch", head, *lines, "*** End Patch"])}


SAMPLE = write
