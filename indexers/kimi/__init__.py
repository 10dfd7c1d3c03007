"""Kimi Code, and the archived Kimi CLI before it."""

from sessions.indexers.base.scan import Home


def root(home: Home) -> str:
    return home.folder("KIMI_CODE_HOME", ".kimi-code")
