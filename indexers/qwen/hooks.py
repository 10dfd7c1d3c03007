"""Qwen's hooks: Claude Code's events, with Gemini's tools."""

import os
from typing import Any

from sessions.indexers.base.hooks import HookCommand, HookEvent, Hooks, Payload, moments_without
from sessions.indexers.base.scan import Home
from sessions.indexers.qwen import root


class QwenHooks(Hooks):
    events = moments_without("Notification")
    changing_tools = ("run_shell_command", "edit", "write_file", "notebook_edit")
    reading_tools = ("read_file",)
    windows_shell = "powershell"
    filtered = ("before",)

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")

    def handler(self, command: HookCommand) -> dict[str, Any]:
        # Its default on Windows, cmd.exe, is handed a quoted path in a form that it cannot read.
        shell = {"shell": "powershell"} if command.line.startswith("& ") else {}
        return super().handler(command) | shell

    def read_event(self, payload: Payload) -> HookEvent | None:
        # Its `tool_use_id` is made up for the hook. The log has the other one.
        return super().read_event({**payload, "tool_use_id": payload.get("tool_call_id")})

    def session(self, payload: Payload) -> str:
        return (
            f"agent-{payload['agent_id']}"
            if payload.get("agent_id")
            else str(payload["session_id"])
        )

    def can_inject(self, event: HookEvent, payload: Payload) -> bool:
        # Only these reach the log. It does not wait for the start after a compaction, and a
        # tool's result is announced once more as an empty prompt.
        return event.moment == "after" or (event.moment == "prompt" and bool(payload.get("prompt")))


HOOKS = QwenHooks()
