"""Copilot's hooks. Under these names of its events, it sends Claude Code's payloads and tool names."""

import json
import os
from collections.abc import Callable

from sessions.indexers.base.hooks import (
    TIMEOUT_SECONDS,
    Answer,
    Config,
    HookEvent,
    Hooks,
    Moment,
    Payload,
    moments_without,
)
from sessions.indexers.base.scan import Home
from sessions.indexers.copilot import root

_HARMLESS = (
    "; exit 0"  # Copilot denies a call whose hook fails, as ours would once we are uninstalled.
)


class CopilotHooks(Hooks):
    events = moments_without("PermissionRequest")
    changing_tools = ("Bash", "Edit", "Write")

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")

    def wire(self, config: Config, command_for: Callable[[Moment], str]) -> None:
        for event, moment in self.events.items():
            hook = {
                "type": "command",
                "command": command_for(moment) + _HARMLESS,
                "timeoutSec": TIMEOUT_SECONDS,
            }
            matcher = {"matcher": "|".join(self.changing_tools)} if moment == "before" else {}
            config.setdefault("hooks", {}).setdefault(event, []).append(hook | matcher)

    def wired(self, config: Config) -> list[tuple[str, str]]:
        events = (
            (event, hooks)
            for event, hooks in config.get("hooks", {}).items()
            if isinstance(hooks, list)
        )
        return [(event, _command(hook)) for event, hooks in events for hook in hooks]

    def unwire(self, config: Config, is_ours: Callable[[str], bool]) -> None:
        for event in {event for event, command in self.wired(config) if is_ours(command)}:
            config["hooks"][event] = [
                hook for hook in config["hooks"][event] if not is_ours(_command(hook))
            ]
            if not config["hooks"][event]:
                del config["hooks"][event]
            if not config["hooks"]:
                del config["hooks"]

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
        return event.moment in (
            "prompt",
            "after",
        )  # It announces a resumed session only after its prompt.

    def inject(self, text: str, payload: Payload) -> Answer:
        return Answer(json.dumps({"additionalContext": text}))


def _command(hook: Payload) -> str:
    return str(hook.get("command", "")).removesuffix(_HARMLESS)


HOOKS = CopilotHooks()
