"""Claude Code keeps a file for each of its processes, with the session and its state."""

from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.presence import (
    Glance,
    Presence,
    Quota,
    Sign,
    State,
    last_records,
    pid_files,
    seconds,
)
from sessions.indexers.base.scan import Home
from sessions.indexers.claude import root

_STATES: dict[str, State] = {"waiting": "asking", "busy": "working", "idle": "idle"}
_LIMIT_ERRORS = ("rate_limit", "billing_error")
_WINDOW_MINUTES = {"five_hour": 300, "seven_day": 10_080}


class ClaudePresence(Presence):
    def signs(self, home: Home) -> Iterator[Sign]:
        for sign, fields in pid_files(root(home)):
            yield sign._replace(
                state=_STATES.get(str(fields.get("status"))),
                detail=str(fields.get("waitingFor") or ""),
                since=seconds(fields.get("statusUpdatedAt")),
            )

    def glance(self, log: str) -> Glance:
        for row in last_records(log, b'"assistant"', b'"tool_result"'):
            if row.get("type") == "user":
                break
            if row.get("type") == "assistant":
                return _after_error(row) if row.get("isApiErrorMessage") else Glance()
        return Glance()


def _after_error(row: dict[str, Any]) -> Glance:
    if row.get("error") not in _LIMIT_ERRORS:
        return Glance()
    limits = row.get("quotaLimits") or {}
    window = "_".join(limits.get("rateLimitType", "").split("_")[:2])
    quota = Quota(_WINDOW_MINUTES.get(window, 0), 100, limits.get("resetsAt") or 0)
    return Glance(limited_at=seconds(row.get("timestamp")), quotas=(quota,))


PRESENCE = ClaudePresence()
