"""Claude Code keeps a file for each of its processes, with the session and its state."""

from collections.abc import Iterator

from sessions.indexers.base.presence import Presence, Sign, State, pid_files, seconds
from sessions.indexers.base.scan import Home
from sessions.indexers.claude import root

_STATES: dict[str, State] = {"waiting": "asking", "busy": "working", "idle": "idle"}


class ClaudePresence(Presence):
    def signs(self, home: Home) -> Iterator[Sign]:
        for sign, fields in pid_files(root(home)):
            yield sign._replace(
                state=_STATES.get(str(fields.get("status"))),
                detail=str(fields.get("waitingFor") or ""),
                since=seconds(fields.get("statusUpdatedAt")),
            )


PRESENCE = ClaudePresence()
