"""Codex CLI, and the IDE and desktop apps that share its folder."""

from sessions.indexers.base.scan import Home


def root(home: Home) -> str:
    return home.folder("CODEX_HOME", ".codex")
