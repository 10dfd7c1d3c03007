"""Claude Code's hooks."""

import os
from collections.abc import Mapping

from sessions.indexers.base.hooks import Hooks, Moment
from sessions.indexers.base.scan import Home
from sessions.indexers.claude import root


class ClaudeHooks(Hooks):
    events: Mapping[str, Moment] = {
        "SessionStart": "start",
        "PreToolUse": "before",
        "PostToolUse": "after",
        "PostToolUseFailure": "after",
        "Stop": "stop",
        "SessionEnd": "end",
    }
    changing_tools = ("Bash", "PowerShell", "Edit", "MultiEdit", "Write", "NotebookEdit")

    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")


HOOKS = ClaudeHooks()
