"""Qwen Code."""

from sessions.indexers.base.scan import Home


def root(home: Home) -> str:
    return home.folder("QWEN_HOME", ".qwen")
