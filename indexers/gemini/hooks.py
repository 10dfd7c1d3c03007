"""Gemini's hooks. None runs after a compaction, so context goes with the next result or prompt."""

import json
import os
from collections.abc import Mapping
from typing import Any

from sessions.indexers.base.hooks import (
    TIMEOUT_SECONDS,
    Answer,
    HookCommand,
    HookEvent,
    Hooks,
    Moment,
    Payload,
)
from sessions.indexers.base.scan import Home
from sessions.indexers.gemini import root


class GeminiHooks(Hooks):
    events: Mapping[str, Moment] = {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "BeforeTool": "before",
        "AfterTool": "after",
        "Notification": "asking",
        "PreCompress": "compacting",
        "AfterAgent": "stop",
        "SessionEnd": "end",
    }
    changing_tools = ("run_shell_command", "replace", "write_file")
    reading_tools = ("read_file",)
    windows_shell = "powershell"
    can_ask = False  # Without a terminal it would wait for ever.
    blocks_on_failure = True
    filtered = ("before",)

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")

    def handler(self, command: HookCommand) -> dict[str, Any]:
        return super().handler(command) | {"name": "sessions", "timeout": TIMEOUT_SECONDS * 1000}

    def read_event(self, payload: Payload) -> HookEvent | None:
        return super().read_event(
            {**payload, "last_assistant_message": payload.get("prompt_response")}
        )

    def stop_call(self, reason: str, asking: bool) -> Answer:
        return Answer(json.dumps({"decision": "deny", "reason": reason}))

    def can_inject(self, event: HookEvent, payload: Payload) -> bool:
        # Context from the start goes ahead of the prompt, and a resume drops that whole message.
        return event.moment in ("prompt", "after")


HOOKS = GeminiHooks()
