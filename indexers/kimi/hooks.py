"""Kimi Code's hooks. None of them can add context at a compaction, so it goes with whatever comes next."""

import json
import os
from collections.abc import Callable

from sessions.indexers.base.hooks import (
    REFUSED,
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
from sessions.indexers.kimi import root

_WHOLE_OUTPUT_CHARS = (
    2000  # A hook sees no more of a tool's output, so it cannot pass on a longer one.
)
_HELD = "This call was held back once, so that you read the following first. Repeat it if it still fits."


class KimiHooks(Hooks):
    events = moments_without("SessionEnd", "PermissionRequest", "Notification")
    changing_tools = ("Bash", "Edit", "Write")

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "config.toml")

    def wire(self, config: Config, command_for: Callable[[Moment], str]) -> None:
        rules = [
            {"event": event, "command": command_for(moment), "timeout": TIMEOUT_SECONDS}
            | (
                {"matcher": "|".join(self.changing_tools)}
                if event in ("PreToolUse", "PostToolUseFailure")
                else {}
            )
            for event, moment in self.events.items()
        ]
        if config.get("hooks"):
            config["hooks"].extend(rules)
        else:
            config["hooks"] = rules

    def wired(self, config: Config) -> list[tuple[str, str]]:
        return [
            (rule.get("event", ""), rule.get("command", "")) for rule in config.get("hooks", ())
        ]

    def unwire(self, config: Config, is_ours: Callable[[str], bool]) -> None:
        for place, (_, command) in reversed(list(enumerate(self.wired(config)))):
            if is_ours(command):
                del config["hooks"][place]
                if not config["hooks"]:
                    del config["hooks"]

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
