"""Writing a made-up session in an agent's format, so that the real indexers read the demo.

An agent's `SAMPLE` takes a home, a `SessionInfo` and its events. An edit has `before` and `after`
in place of a diff.
"""

from collections.abc import Callable
from datetime import UTC, datetime

from sessions.indexers.base.scan import Home
from sessions.model.events import Event
from sessions.model.session import SessionInfo


class Scene(Event):
    before: str = ""  # The text that an edit replaces; empty for a new file.
    after: str = ""


Sample = Callable[[Home, SessionInfo, list[Scene]], None]


def iso(moment: float | None) -> str:
    return (
        datetime.fromtimestamp(moment or 0, UTC)
        .isoformat(timespec="milliseconds")
        .replace("+00:00", "Z")
    )
