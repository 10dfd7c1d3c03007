"""What the parts of the transcript reader share: the row in hand, and where its events go."""

from sessions.indexers.base.reader import LineReader
from sessions.indexers.base.recorder import Recorder
from sessions.indexers.families.transcript.shape import Row, Transcript
from sessions.model.events import Event, Kind


class Stream(LineReader[Transcript]):
    state_type = Transcript
    shape = Row
    row: Row
    out: Recorder
    time: float | None = None
    inherited = False
    notes = 0  # How many events this row has made.

    def note(self, kind: Kind, text: str, name: str = "", path: str = "") -> Event:
        uuid = self.row.uuid or self.out.key(self.time, kind.value, text[:200])
        key = f"{uuid}.{self.notes}" if self.notes else uuid
        self.notes += 1
        event = Event(
            key, kind, text, 0, self.line, self.time, name, path, inherited=self.inherited
        )
        if self.row.type != "assistant":
            self.state.unanswered = [*self.state.unanswered[-63:], key]
        return self.out.put(event)
