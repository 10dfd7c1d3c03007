"""Copilot puts `inuse.<pid>.lock` in the folder of each open session."""

import os
from collections.abc import Iterator

from sessions.indexers.base.presence import Presence, Sign
from sessions.indexers.base.scan import Home, Scan
from sessions.indexers.copilot import root


class CopilotPresence(Presence):
    def signs(self, home: Home) -> Iterator[Sign]:
        for path in Scan().glob(root(home), "session-state/*/inuse.*.lock"):
            folder, name = os.path.split(path)
            pid = name.split(".")[1]
            if pid.isdecimal():
                yield Sign(os.path.basename(folder), path, pid=int(pid))


PRESENCE = CopilotPresence()
