"""Claude Code's hooks."""

import os

from sessions.indexers.base.hooks import Hooks
from sessions.indexers.base.scan import Home
from sessions.indexers.claude import root


class ClaudeHooks(Hooks):
    watch_log = True

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")

    def is_speech(self, line: bytes) -> bool:
        if b'"tool_result"' in line:
            return b'"answers"' in line
        return b'"queued_command"' in line or b'"user"' in line


HOOKS = ClaudeHooks()
