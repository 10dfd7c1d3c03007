"""CodeBuddy's hooks, which are Claude Code's."""

import os

from sessions.indexers.base.hooks import REFUSED, Answer, Hooks, Payload, moments_without
from sessions.indexers.base.scan import Home
from sessions.indexers.codebuddy import root


class CodeBuddyHooks(Hooks):
    events = moments_without("PreCompact", "PermissionRequest")
    windows_shell = "bash"
    watch_log = True

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")

    def session(self, payload: Payload) -> str:
        return str(payload.get("agent_id") or payload["session_id"])

    def is_speech(self, line: bytes) -> bool:
        return b'"user"' in line or b'"AskUserQuestion"' in line

    def send_back(self, reason: str) -> Answer:
        return Answer(stderr=reason, status=REFUSED)


HOOKS = CodeBuddyHooks()
