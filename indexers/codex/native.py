"""Writes a rollout that Codex lists and resumes. It needs no row in Codex's databases."""

import os
import time
import uuid
from collections.abc import Iterable, Iterator

import msgspec

from sessions.indexers.base.native import (
    Cut,
    Native,
    Seed,
    Turn,
    Written,
    publish,
    split_at,
    timestamp,
)
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home
from sessions.indexers.codex import root
from sessions.indexers.families.rollout.files import TITLES
from sessions.model.events import Kind

_CALLS = ("function_call", "custom_tool_call", "local_shell_call")


def write(home: Home, seed: Seed) -> Written:
    thread = str(uuid.uuid4())
    # No model_provider: one that differs from the user's makes the resume fail.
    meta = {"originator": "sessions", "cli_version": "0.0.0", "history_mode": "paginated"}
    records = [_meta(meta, thread, seed.cwd)]
    for turn in seed.turns:
        records += _turn(thread, turn, paginated=True)
    return _publish(home, thread, seed.title, records)


def cut(home: Home, cut: Cut) -> Written:
    thread = str(uuid.uuid4())
    (first, *kept), _ = split_at(cut)
    meta = first.get("payload", first)
    if "payload" not in first:  # The oldest rollouts hold bare items.
        kept = [_record("response_item", item) for item in kept if "type" in item]
    running = _running_turn(kept)
    if cut.before.kind is Kind.PROMPT:
        kept = _without_prompt(kept, running)
        running = _running_turn(kept)
    elif (
        cut.before.kind is Kind.REPLY and kept and _payload(kept[-1]).get("type") == "agent_message"
    ):
        kept.pop()  # The screen's copy of the reply.
    kept = _without_open_calls(kept)
    for payload in map(_payload, kept):
        if payload.get("thread_id") == meta.get("id"):
            payload["thread_id"] = thread
    if running is not None:
        kept.append(_event("task_complete", turn_id=_payload(kept[running]).get("turn_id")))
    note = _turn(thread, cut.note, paginated=meta.get("history_mode") == "paginated")
    head = _meta(
        {
            "originator": "sessions",
            "cli_version": "0.0.0",
            **meta,
            "forked_from_id": cut.session.id,
        },
        thread,
        cut.cwd,
    )
    return _publish(
        home, thread, cut.title, records=[head, *kept, *note], first_ordinal=first.get("ordinal", 0)
    )


def _without_open_calls(records: list[Json]) -> list[Json]:
    """A call whose output lies beyond the cut would look as if it were still running."""
    payloads = [_payload(record) for record in records]
    outputs = (payload for payload in payloads if str(payload.get("type")).endswith("_output"))
    answered = {output.get("call_id") for output in outputs}
    return [
        record
        for record, payload in zip(records, payloads, strict=True)
        if payload.get("type") not in _CALLS or payload.get("call_id") in answered
    ]


def _running_turn(records: list[Json]) -> int | None:
    """Where the turn that has not ended begins."""
    for place in reversed(range(len(records))):
        kind = _payload(records[place]).get("type")
        if kind in ("task_started", "task_complete", "turn_aborted"):
            return place if kind == "task_started" else None
    return None


def _without_prompt(records: list[Json], running: int | None) -> list[Json]:
    """The model's copy of a prompt is logged before the event that we cut at."""
    worked = any(_payload(record).get("type") in _CALLS for record in records[running or 0 :])
    if running is not None and not worked:
        return records[:running]
    return records[:-1] if records and _payload(records[-1]).get("role") == "user" else records


def _turn(thread: str, turn: Turn, paginated: bool) -> Iterator[Json]:
    """The model gets the response items; the picker and the screen show the events."""
    turn_id = str(uuid.uuid4())
    yield _event("task_started", turn_id=turn_id)
    for role, part, item, shown, legacy, text in (
        ("user", "input_text", "UserMessage", "text", "user_message", turn.prompt),
        ("assistant", "output_text", "AgentMessage", "Text", "agent_message", turn.reply),
    ):
        yield _record(
            "response_item",
            {"type": "message", "role": role, "content": [{"type": part, "text": text}]},
        )
        if paginated:
            message = {
                "type": item,
                "id": str(uuid.uuid4()),
                "content": [{"type": shown, "text": text}],
            }
            yield _event("item_completed", thread_id=thread, turn_id=turn_id, item=message)
        else:
            yield _event(legacy, message=text)
    yield _event("task_complete", turn_id=turn_id)


def _meta(fields: Json, thread: str, cwd: str) -> Json:
    own = {
        "id": thread,
        "session_id": thread,
        "timestamp": timestamp(),
        "cwd": cwd,
        "source": "cli",
    }
    return _record("session_meta", fields | own)


def _publish(
    home: Home, thread: str, title: str, records: Iterable[Json], first_ordinal: int = 0
) -> Written:
    now = time.localtime()
    day = time.strftime("%Y %m %d", now)
    moment = time.strftime("%Y-%m-%dT%H-%M-%S", now)
    path = os.path.join(root(home), "sessions", *day.split(), f"rollout-{moment}-{thread}.jsonl")
    publish(
        path,
        (record | {"ordinal": ordinal} for ordinal, record in enumerate(records, first_ordinal)),
    )
    with open(os.path.join(root(home), TITLES), "ab") as titles:
        titles.write(
            msgspec.json.encode({"id": thread, "thread_name": title, "updated_at": timestamp()})
            + b"\n"
        )
    return Written(thread, path)


def _event(kind: str, **fields: object) -> Json:
    return _record("event_msg", {"type": kind, **fields})


def _record(kind: str, payload: Json) -> Json:
    return {"timestamp": timestamp(), "type": kind, "payload": payload}


def _payload(record: Json) -> Json:
    payload = record.get("payload")
    return payload if isinstance(payload, dict) else {}


NATIVE = Native(write, cut)
