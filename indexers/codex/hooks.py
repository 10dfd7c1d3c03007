"""Codex's hooks."""

import os
from collections.abc import Mapping

from sessions.indexers.base.hooks import Hooks, Moment, Payload
from sessions.indexers.base.scan import Home
from sessions.indexers.codex import root


class CodexHooks(Hooks):
    events: Mapping[str, Moment] = {
        "SessionStart": "start",
        "UserPromptSubmit": "prompt",
        "PreToolUse": "before",
        "PostToolUse": "after",
        "PermissionRequest": "asking",
        "Stop": "stop",
    }
    changing_tools = ("Bash", "apply_patch")
    reading_tools = ()
    windows_shell = "powershell"
    can_ask = False  # It shows an error, and runs the call.
    watch_log = True
    advice = (
        'Codex skips new hooks until you trust them: start `codex` and answer "Hooks need review".'
    )

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "hooks.json")

    def session(self, payload: Payload) -> str:
        return str(payload.get("agent_id") or payload["session_id"])

    def is_speech(self, line: bytes) -> bool:
        return any(sign in line for sign in (b'"user_message"', b'"UserMessage"', b'\\"answers\\"'))


HOOKS = CodexHooks()
