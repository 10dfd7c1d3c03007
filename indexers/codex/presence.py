"""Codex holds a lock on an empty file for each open thread."""

import os
from collections.abc import Iterator

from sessions.indexers.base.presence import Presence, Sign
from sessions.indexers.base.scan import Home, Scan
from sessions.indexers.codex import root


class CodexPresence(Presence):
    asks_silently = True

    def signs(self, home: Home) -> Iterator[Sign]:
        for path in Scan().glob(root(home), "thread-writer-locks/[!.]*.lock"):
            yield Sign(os.path.basename(path).removesuffix(".lock"), path)


PRESENCE = CodexPresence()
