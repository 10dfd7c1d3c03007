"""What the parts of the rollout reader share: the record in hand, and where its events go."""

from sessions.indexers.base.reader import LineReader
from sessions.indexers.base.recorder import Recorder, seconds
from sessions.indexers.families.rollout.shape import Record, ThreadState
from sessions.model.events import Event, Kind


class RolloutStream(LineReader[ThreadState]):
    state_type = ThreadState
    shape = Record
    out: Recorder
    record: Record
    other_log = ""  # The file in hand, if it is not the thread's first.
    last_limits: object = None  # Every response restates them.
    in_base = False  # That file is the parent's.

    @property
    def time(self) -> float | None:
        """The oldest rollouts date only their start."""
        return seconds(
            self.record.timestamp or (None if self.state.prompts else self.state.created or None)
        )

    @property
    def inherited(self) -> bool:
        return self.in_base or self.state.replaying

    def event(self, kind: Kind, text: str = "", key: str = "") -> Event:
        event = self.placed(Event(key, kind, text))
        event.key = key or self.out.key(event.time, kind.value, text[:200])
        return event

    def placed(self, event: Event) -> Event:
        event.line = self.line
        event.time = self.time
        event.log = self.other_log
        event.inherited = self.inherited
        return event

    def note(self, kind: Kind, text: str, name: str = "", path: str = "") -> Event:
        event = self.event(kind, text)
        event.name = name
        event.path = path
        return self.out.put(event)
