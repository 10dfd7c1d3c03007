"""Tells rows that the program wrote a second time into the same file, as a newer version may."""

from msgspec import Struct

from sessions.indexers.base.records import Log, Position
from sessions.indexers.families.transcript.shape import Row

_SKEW_SECONDS = 0.5


class _Identity(Struct, gc=False):
    uuid: str | None = None


class Repeats:
    """The ids of the rows so far. A cursor cannot hold them, so they are read when needed."""

    def __init__(self, path: str, offset: int, latest: float) -> None:
        """An earlier reading went as far as `offset`, and its newest row had the time `latest`."""
        self._path = path
        self._unlisted_bytes = offset
        self._latest = latest
        self._seen: set[str] = set()

    def includes(self, row: Row, time: float | None) -> bool:
        """Whether the row came before. From now on, it has."""
        if not row.uuid:
            return False
        if self._unlisted_bytes and self._is_suspect(row, time or 0):
            self._list_earlier_rows()
        if row.uuid in self._seen:
            return True
        self._seen.add(row.uuid)
        return False

    def _is_suspect(self, row: Row, time: float) -> bool:
        """Other rows often come out of order, and a repeat of one does no harm."""
        is_message = row.type in ("user", "assistant")
        return is_message and (not row.parent_uuid or time < self._latest - _SKEW_SECONDS)

    def _list_earlier_rows(self) -> None:
        log = Log(self._path, Position(), lambda _: None)
        for row in log.records(_Identity):
            if log.position.offset > self._unlisted_bytes:
                break
            if row.uuid:
                self._seen.add(row.uuid)
        self._unlisted_bytes = 0
