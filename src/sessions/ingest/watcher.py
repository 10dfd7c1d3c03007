"""Tells when a log may have changed, at no cost while none does."""

import os
import threading
from collections.abc import Callable
from pathlib import PurePath

from watchdog import events
from watchdog.observers import Observer

from sessions import debug
from sessions.ingest.stamps import GONE
from sessions.store.opening import open_history

_SETTLE_SECONDS = 0.1
# Looking now and then finds a newly installed agent, or a write that sent no event.
_QUIET_SECONDS = 60.0
_POLL_SECONDS = 3.0
_WRITES: list[type[events.FileSystemEvent]] = [
    events.FileModifiedEvent,
    events.FileCreatedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
]


class LogWatcher(events.FileSystemEventHandler):
    """Calls `on_change` from its own thread, once for each burst of writes, never two at once."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._stirred = threading.Event()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="log-watcher", daemon=True)
        self._observer = Observer()
        self._watched: set[str] = set()
        self.polling = False  # The system has no watches left to give.

    def start(self) -> None:
        self._thread.start()

    def stir(self) -> None:
        """Have `on_change` called soon, though no log may have changed."""
        self._stirred.set()

    def stop(self) -> None:
        self._stopped.set()
        self._stirred.set()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        # Our own reading of a database touches that file.
        if not os.fsdecode(event.src_path).endswith("-shm"):
            self._stirred.set()

    def _run(self) -> None:
        self._observer.start()
        try:
            while True:
                self._watch_new_folders()
                self._stirred.wait(
                    _POLL_SECONDS if self.polling or not self._watched else _QUIET_SECONDS
                )
                if self._stopped.wait(_SETTLE_SECONDS):
                    return
                self._stirred.clear()
                self._on_change()
        finally:
            with debug.suppress(OSError):
                self._observer.stop()

    def _watch_new_folders(self) -> None:
        for folder, recursive in _log_folders().items():
            if folder not in self._watched and not self.polling:
                try:
                    self._observer.schedule(self, folder, recursive=recursive, event_filter=_WRITES)
                    self._watched.add(folder)
                    self._stirred.set()  # Something may have been written before the watch began.
                except FileNotFoundError:
                    continue
                except OSError:
                    debug.log_unless_missing()
                    self.polling = True


def _log_folders() -> dict[str, bool]:
    """For each agent, the topmost searched folders with logs, and whether any lies deeper."""
    history = open_history()
    places = {
        (agent, os.fsdecode(path)) for agent, path in history.rows("SELECT agent, path FROM places")
    }
    sources = history.rows("SELECT agent, files FROM sources WHERE stamp != ?", GONE)
    tops: dict[str, bool] = {}
    for agent, folder in {
        (agent, os.path.dirname(os.fsdecode(files).split("\0")[0])) for agent, files in sources
    }:
        above = [
            str(parent) for parent in PurePath(folder).parents if (agent, str(parent)) in places
        ]
        top = above[-1] if above else folder
        tops[top] = tops.get(top, False) or bool(above)
    return tops
