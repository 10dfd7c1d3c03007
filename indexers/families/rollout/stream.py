"""What the parts of the rollout reader share: the record in hand, and where its events go."""

from sessions.indexers.base.reader import LineReader
from sessions.indexers.base.recorder import Recorder
from sessions.indexers.families.rollout.shape import Record, Thread
from sessions.model.events import Event, Kind


class Stream(LineReader[Thread]):
    state_type = Thread
    shape = Record
    time: float | None = None
    ordinal = 0
    other_log = ""  # The file in hand, if it is not the thread's first.
    in_base = False  # That file is the parent's.

    @property
    def out(self) -> Recorder:
        return self.session(self.state.id)

    @property
    def inherited(self) -> bool:
        return self.in_base or self.state.replaying

    def event(self, kind: Kind, text: str = "", key: str = "") -> Event:
        return self.placed(Event(key or self.out.key(self.time, kind.value, text[:200]), kind, text))

    def placed(self, event: Event) -> Event:
        event.line, event.time, event.log, event.inherited = self.line, self.time, self.other_log, self.inherited
        return event

    def note(self, kind: Kind, text: str, name: str = "", path: str = "") -> Event:
        event = self.event(kind, text)
        event.name, event.path = name, path
        return self.out.put(event)
