"""Kimi Code's hooks. None can add context at a compaction, so it goes with what comes next."""

import json
import os
from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.hooks import (
    REFUSED,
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
)
from sessions.indexers.base.scan import Home
from sessions.indexers.kimi import root

# A hook sees no more of a tool's output, so it cannot pass on a longer one. `appendToolOutput`
# has no such limit, but versions before 2.12 ignore it, and no payload names the version.
_WHOLE_OUTPUT_CHARS = 2000
_HELD = (
    "This call was held back once, so that you read the following first. "
    "Repeat it if it still fits."
)


class KimiHooks(Hooks):
    events = moments_without("SessionEnd", "PermissionRequest", "Notification")
    changing_tools = ("Bash", "Edit", "Write")
    windows_shell = "cmd"
    can_ask = False  # It runs the call.

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "config.toml")

    def matcher(self, event: str) -> str:
        # Any tool's result can carry what is owed after a compaction.
        return "" if event == "PostToolUse" else super().matcher(event)

    def list_for(self, event: str) -> tuple[str, ...]:
        return ("hooks",)

    def entry(self, event: str, command: HookCommand) -> dict[str, Any]:
        rule = {"event": event, "command": command.line, "timeout": TIMEOUT_SECONDS}
        return rule | self.matching(event)

    def wired(self, config: Config) -> Iterator[Wired]:
        for place, rule in objects_in(config.get("hooks")):
            event = str(rule.get("event", ""))
            yield Wired(event, command_in(rule), str(rule.get("matcher", "")), ("hooks", place))

    def can_inject(self, event: HookEvent, payload: Payload) -> bool:
        if event.moment == "after":
            return (
                "tool_output" in payload
                and len(payload["tool_output"].encode()) < _WHOLE_OUTPUT_CHARS
            )
        return event.moment in ("start", "prompt", "before")

    def inject(self, text: str, payload: Payload) -> Answer:
        match payload["hook_event_name"]:
            case "UserPromptSubmit":
                return Answer(text)
            case "PreToolUse":
                return Answer(stderr=f"{_HELD}\n{text}", status=REFUSED)
            case "PostToolUse":
                output = {"updatedToolOutput": f"{payload['tool_output']}\n{text}"}
                return Answer(json.dumps({"hookSpecificOutput": output}))
            case _:
                return super().inject(text, payload)

    def send_back(self, reason: str) -> Answer:
        return Answer(stderr=reason, status=REFUSED)


HOOKS = KimiHooks()
