"""Applies an indexer's changes to a session's events, unpacking only the blocks they touch."""

from bisect import bisect_right
from collections.abc import Iterable

from sessions.model.batch import Amend, Change, Undo
from sessions.model.events import Event
from sessions.store import blocks
from sessions.store.history import History

_DIRECT_LOOKUPS = 32


class Draft:
    """The session's events as they will be. Without a history it starts empty."""

    def __init__(self, history: History | None = None, session: int = 0) -> None:
        self._history = history
        self._session = session
        self._digests = history.column(session, "keys") if history else b""
        self._stored = len(self._digests) // blocks.KEY_BYTES
        self._known: set[bytes] | None = None
        self._steps: dict[str, int] = {}
        self._starts: list[int] = []
        if history and self._stored:
            rows = history.database.rows(
                "SELECT first FROM blocks WHERE session = ? ORDER BY first", session
            )
            self._starts = [first for (first,) in rows]
        self.amended: dict[int, list[Event]] = {}  # Blocks before the tail, by first step.
        self.tail: list[Event] = []  # Every event from step `tail_start` on.
        self.tail_start = self._stored + 1
        self.first_changed: int | None = None
        self._retracted: set[int] = set()

    def apply(self, changes: Iterable[Change]) -> None:
        for change in changes:
            step = self._step_of(change.key)
            if step in self._retracted:
                step = None
            if isinstance(change, Event):
                self._put(change, step)
            elif step is None:
                continue
            elif isinstance(change, Amend):
                run, index = self._open(step)
                for name, value in change.fields.items():
                    setattr(run[index], name, value)
                self._steps[run[index].key] = step
            elif isinstance(change, Undo):
                for event in self._from(step):
                    event.undone = True
            else:
                self._from(step)
                self._retracted.add(step)
        if self._retracted:
            self.tail = [
                event
                for step, event in enumerate(self.tail, self.tail_start)
                if step not in self._retracted
            ]

    def replace_from(self, step: int, events: list[Event]) -> None:
        self._from(min(step, self._stored))
        self.tail[step - self.tail_start :] = events
        self.first_changed = step

    def _put(self, event: Event, step: int | None) -> None:
        if step is not None:
            run, index = self._open(step)
            event.undone |= run[index].undone  # A late result does not bring back an undone call.
            run[index] = event
            return
        if self._starts and not self.tail:
            # Fill the last block, so that small appends still compress well.
            self._grow_tail(self._stored)
        self._steps[event.key] = step = self.tail_start + len(self.tail)
        self.tail.append(event)
        self.first_changed = self.first_changed or step

    def _step_of(self, key: str) -> int | None:
        if key in self._steps or not self._stored:
            return self._steps.get(key)
        if len(self._steps) > _DIRECT_LOOKUPS:
            if self._known is None:
                self._known = blocks.digest_set(self._digests)
            if blocks.key_digest(key) not in self._known:
                return None
        return blocks.find_key(self._digests, key)

    def _open(self, step: int) -> tuple[list[Event], int]:
        """The list that holds `step`, about to be changed, and its index there."""
        self.first_changed = min(step, self.first_changed or step)
        if step >= self.tail_start:
            return self.tail, step - self.tail_start
        block = bisect_right(self._starts, step) - 1
        start = self._starts[block]
        self.amended[start] = self._load(block)
        return self.amended[start], step - start

    def _from(self, step: int) -> list[Event]:
        self.first_changed = min(step, self.first_changed or step)
        self._grow_tail(step)
        return self.tail[step - self.tail_start :]

    def _grow_tail(self, step: int) -> None:
        while self.tail_start > step:
            block = bisect_right(self._starts, self.tail_start - 1) - 1
            self.tail[:0] = self._load(block)
            self.tail_start = self._starts[block]
            self.amended.pop(self.tail_start, None)

    def _load(self, block: int) -> list[Event]:
        assert self._history
        start = self._starts[block]
        last = self._starts[block + 1] - 1 if block + 1 < len(self._starts) else self._stored
        return self.amended.get(start) or list(self._history.events(self._session, start, last))
