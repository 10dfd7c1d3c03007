"""Codex holds a lock on an empty file for each open thread, and logs its turns."""

import os
from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.presence import (
    Glance,
    Presence,
    Question,
    Sign,
    last_records,
    questions_in,
    seconds,
)
from sessions.indexers.base.scan import Home, Scan
from sessions.indexers.codex import root

Record = dict[str, Any]

_TURN_ENDS = ("task_complete", "turn_aborted")
_CALLS = ("function_call", "custom_tool_call")
_ASYNC_ANSWER = b"<send_user_message_question_reply>"


class CodexPresence(Presence):
    def signs(self, home: Home) -> Iterator[Sign]:
        for path in Scan().glob(root(home), "thread-writer-locks/[!.]*.lock"):
            yield Sign(os.path.basename(path).removesuffix(".lock"), path)

    def glance(self, log: str) -> Glance:
        mark = _last(log, "task_started", *_TURN_ENDS)
        if mark and mark["payload"]["type"] in _TURN_ENDS:
            return Glance(in_turn=False, question=_async_question(log))
        call = _open_call(log)
        return Glance(
            in_turn=True if mark else None,
            question=_async_question(log),
            may_await_approval=call is not None and _needs_approval(log, call["payload"]),
        )


def _last(log: str, *types: str) -> Record | None:
    """The last record whose payload is of one of these types."""
    records = last_records(log, *(f'"{name}"'.encode() for name in types))
    return next((record for record in records if record["payload"].get("type") in types), None)


def _open_call(log: str) -> Record | None:
    outputs = (f"{call}_output" for call in _CALLS)
    record = _last(log, "task_started", *_CALLS, *outputs)
    return record if record and record["payload"]["type"] in _CALLS else None


def _async_question(log: str) -> Question | None:
    """A question that did not stop the turn. It is open until the person next writes."""
    for record in last_records(log, b'"async"', b'"UserMessage"', _ASYNC_ANSWER):
        item = record["payload"].get("item") or record["payload"]
        if item.get("type") == "UserMessage" or item.get("role") == "user":
            return None
        if item.get("delivery") == "async" and item.get("questions"):
            return Question(questions_in(item), _time(record))
    return None


def _needs_approval(log: str, call: Record) -> bool:
    """Codex logs no request for approval, so this goes by the turn's policy and the call."""
    records = last_records(log, b'"turn_context"')
    contexts = (record["payload"] for record in records if record["type"] == "turn_context")
    context: Record = next(contexts, {})
    policy = context.get("approval_policy", "never")
    if policy == "never" or context.get("approvals_reviewer", "user") != "user":
        return False
    text = f"{call.get('name')} {call.get('input') or call.get('arguments')}"
    return policy == "untrusted" or "require_escalated" in text or "apply_patch" in text


def _time(record: Record) -> float:
    return seconds(record.get("timestamp"))


PRESENCE = CodexPresence()
