"""Writes a session that Kimi Code lists and resumes, with its todo list and goal."""

import hashlib
import os
import re
import time
import uuid
from collections.abc import Iterable, Iterator

from sessions.errors import SessionsError
from sessions.indexers.base.native import Cut, Native, Seed, Turn, Written, publish, split_at
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home
from sessions.indexers.kimi import root
from sessions.model.events import Kind
from sessions.model.text import folder_name

_PROTOCOL = "1.5"


def write(home: Home, seed: Seed) -> Written:
    records = [
        {"type": "metadata", "protocol_version": _PROTOCOL, "created_at": _now()},
        *_messages(seed.turns),
    ]
    if seed.todos:
        todos = [{"title": todo.text, "status": todo.status} for todo in seed.todos]
        records.append(
            {"type": "tools.update_store", "time": _now(), "key": "todo", "value": todos}
        )
    if seed.goal:
        records.append(
            {
                "type": "goal.create",
                "time": _now(),
                "goalId": str(uuid.uuid4()),
                "objective": seed.goal,
            }
        )
    return _publish(home, {"cwd": seed.cwd, "title": seed.title}, records)


def cut(home: Home, cut: Cut) -> Written:
    kept, first_dropped = split_at(cut)
    if "type" not in first_dropped:
        raise SessionsError(
            "A session of the archived Kimi CLI cannot be cut. Hand it off with --at instead."
        )
    bounds = [
        place
        for place, record in enumerate(kept)
        if record.get("type") in ("turn.prompt", "context.append_loop_event")
    ]
    if cut.before.kind is Kind.PROMPT and bounds and kept[bounds[-1]]["type"] == "turn.prompt":
        del kept[bounds[-1] :]  # The turn's opening repeats the prompt.
    records = [*kept, {"type": "forked", "time": _now()}, *_messages([cut.note])]
    return _publish(
        home, {"cwd": cut.cwd, "title": cut.title, "forkedFrom": cut.session.id}, records
    )


def _messages(turns: Iterable[Turn]) -> Iterator[Json]:
    for turn in turns:
        for text, fields in (
            (turn.prompt, {"role": "user", "origin": {"kind": "user"}}),
            (turn.reply, {"role": "assistant"}),
        ):
            message = {"content": [{"type": "text", "text": text}], "toolCalls": [], **fields}
            yield {"type": "context.append_message", "time": _now(), "message": message}


def _publish(home: Home, state: Json, records: list[Json]) -> Written:
    session = f"session_{uuid.uuid4()}"
    folder = os.path.join(root(home), "sessions", bucket(state["cwd"]), session)
    own = {
        "id": session,
        "version": 2,
        "createdAt": _now(),
        "updatedAt": _now(),
        "isCustomTitle": True,
    }
    publish(
        os.path.join(folder, "state.json"), [state | own | {"agents": {"main": {"type": "main"}}}]
    )
    path = os.path.join(folder, "agents", "main", "wire.jsonl")
    publish(path, records)
    return Written(session, path)


def bucket(cwd: str) -> str:
    digest = hashlib.sha256(os.fsencode(cwd.replace("\\", "/").rstrip("/"))).hexdigest()
    slug = re.sub(r"[^a-z0-9._-]+", "-", folder_name(cwd).lower()).strip("-")[:40].strip("-")
    return f"wd_{slug or 'workspace'}_{digest[:12]}"


def _now() -> int:
    return int(time.time() * 1000)


NATIVE = Native(write, cut)
