"""What the parts of the transcript reader share: the row in hand, and where its events go."""

from typing import Any

from sessions.indexers.base.reader import LineReader
from sessions.indexers.base.recorder import Recorder
from sessions.indexers.families.transcript.shape import Row, TranscriptState
from sessions.model.events import Event, Kind


class TranscriptStream(LineReader[TranscriptState]):
    state_type = TranscriptState
    shape = Row
    row: Row
    out: Recorder
    time: float | None = None
    inherited = False
    undiffed: list[tuple[Event, Any]]  # The edits of this batch, with their arguments.
    notes = 0  # How many events this row has made.

    @property
    def other_folder(self) -> str:
        """Where the row in hand was written, if that is not the session's folder."""
        return "" if self.row.cwd == self.out.info.cwd else self.row.cwd or ""

    def note(self, kind: Kind, text: str, name: str = "", path: str = "") -> Event:
        uuid = self.row.uuid or self.out.key(self.time, kind.value, text[:200])
        key = f"{uuid}.{self.notes}" if self.notes else uuid
        self.notes += 1
        event = Event(
            key,
            kind,
            text,
            line=self.line,
            time=self.time,
            name=name,
            path=path,
            inherited=self.inherited,
        )
        if self.row.type != "assistant":
            self.state.unanswered = [*self.state.unanswered[-63:], key]
        return self.out.put(event)
