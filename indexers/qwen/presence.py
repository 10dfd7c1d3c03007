"""Qwen Code keeps a file for each of its processes, which names the session."""

from collections.abc import Iterator

from sessions.indexers.base.presence import Presence, Sign, pid_files
from sessions.indexers.base.scan import Home
from sessions.indexers.qwen import root


class QwenPresence(Presence):
    is_complete = False  # A headless run leaves no file.

    def signs(self, home: Home) -> Iterator[Sign]:
        return (sign for sign, _ in pid_files(root(home)))


PRESENCE = QwenPresence()
