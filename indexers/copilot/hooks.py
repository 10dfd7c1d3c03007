"""Copilot's hooks. Under these event names, it sends Claude Code's payloads and tool names."""

import json
import os
from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.hooks import (
    TIMEOUT_SECONDS,
    Answer,
    Config,
    HookCommand,
    HookEvent,
    Hooks,
    Payload,
    Wired,
    command_in,
    moments_without,
    objects_in,
    permission,
)
from sessions.indexers.base.scan import Home
from sessions.indexers.copilot import root


class CopilotHooks(Hooks):
    events = moments_without("PermissionRequest")
    changing_tools = ("Bash", "Edit", "Write")
    filtered = ("before",)
    windows_shell = "powershell"
    blocks_on_failure = True

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")

    def entry(self, event: str, command: HookCommand) -> dict[str, Any]:
        handler = {"type": "command", "command": command.line, "timeoutSec": TIMEOUT_SECONDS}
        return handler | self.matching(event)

    def wired(self, config: Config) -> Iterator[Wired]:
        for event, handlers in (config.get("hooks") or {}).items():
            for place, handler in objects_in(handlers):
                matcher = str(handler.get("matcher", ""))
                yield Wired(event, command_in(handler), matcher, ("hooks", event, place))

    def read_event(self, payload: Payload) -> HookEvent | None:
        if "notification_type" in payload:  # It has no event name, and another spelling.
            payload = {"session_id": payload.get("sessionId"), **payload}
            payload["hook_event_name"] = "Notification"
        return super().read_event(
            {**payload, "session_id": payload.get("parent_agent_id") or payload["session_id"]}
        )

    def session(self, payload: Payload) -> str:
        return str(payload.get("agent_id") or payload["session_id"])

    def can_inject(self, event: HookEvent, payload: Payload) -> bool:
        # It announces a resumed session only after its prompt.
        return event.moment in ("prompt", "after")

    def stop_call(self, reason: str, asking: bool) -> Answer:
        return Answer(json.dumps(permission(reason, asking)))

    def inject(self, text: str, payload: Payload) -> Answer:
        return Answer(json.dumps({"additionalContext": text}))


HOOKS = CopilotHooks()
