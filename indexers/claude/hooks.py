"""Claude Code's hooks."""

import os

from sessions.indexers.base.hooks import Hooks
from sessions.indexers.base.scan import Home
from sessions.indexers.claude import root


class ClaudeHooks(Hooks):
    def config(self, home: Home) -> str:
        return os.path.join(root(home), "settings.json")


HOOKS = ClaudeHooks()
