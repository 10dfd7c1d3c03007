"""Writing a made-up session in an agent's format, so that the real indexers read the demo.

An agent's `SAMPLE` takes a home, a `SessionInfo` and its events. An edit has `before` and `after`
in place of a diff.
"""

from datetime import UTC, datetime

from sessions.model.events import Event


class Scene(Event):
    before: str = ""  # The text that an edit replaces; empty for a new file.
    after: str = ""


def iso(moment: float | None) -> str:
    return (
        datetime.fromtimestamp(moment or 0, UTC)
        .isoformat(timespec="milliseconds")
        .replace("+00:00", "Z")
    )
