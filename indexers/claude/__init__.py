"""Claude Code."""

from sessions.indexers.base.scan import Home


def root(home: Home) -> str:
    return home.folder("CLAUDE_CONFIG_DIR", ".claude")
