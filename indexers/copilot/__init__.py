"""GitHub Copilot CLI."""

from sessions.indexers.base.scan import Home


def root(home: Home) -> str:
    return home.folder("COPILOT_HOME", ".copilot")
