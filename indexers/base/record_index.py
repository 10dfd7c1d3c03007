"""Finds the events of a record that a log refers back to, as where a branch forks."""

from collections.abc import Iterable

from msgspec import Struct

from sessions.model.events import Event

MAX_RECORDS = 1024


class RecordIndex(Struct):
    """A session's recent records in order, each with the key of the first event from there on."""

    keys: dict[str, str] = {}

    def add(self, record_id: object, events: Iterable[Event | None]) -> None:
        keys = self.keys
        if keys.setdefault(str(record_id), ""):
            return
        first = next((event.key for event in events if event), "")
        for earlier in reversed(keys):
            if not first or keys[earlier]:
                break
            keys[earlier] = first
        if len(keys) > MAX_RECORDS:
            del keys[next(iter(keys))]

    def key_at(self, record_id: object) -> str:
        return self.keys.get(str(record_id), "")

    def key_after(self, record_id: object) -> str:
        ids = iter(self.keys)
        return self.key_at(next(ids, "")) if str(record_id) in ids else ""

    def go_back_to(self, record_id: object) -> str:
        """Forget the records after this one. Returns the key of their first event, if any."""
        keys = self.keys
        abandoned = ""
        while record_id in keys and next(reversed(keys)) != record_id:
            abandoned = keys.popitem()[1] or abandoned
        if not abandoned:
            return ""
        for earlier in reversed(keys):
            if keys[earlier] != abandoned:
                break
            keys[earlier] = ""
        return abandoned
