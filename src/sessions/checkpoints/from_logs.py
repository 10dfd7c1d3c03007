"""Checkpoints for agents without hooks, whenever a live log shows a prompt or a step.

The agent does not wait for these, so none is ever called "before" a step, or exact.
"""

import time
from collections.abc import Callable

from sessions import debug, settings
from sessions.checkpoints import catalog, retention, snapshot
from sessions.checkpoints.from_hooks import upkeep_due
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import RefusedError, Store
from sessions.errors import SessionsError
from sessions.ingest.watcher import LogWatcher
from sessions.ingest.workers import read_all
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.projects import contains, is_excluded
from sessions.running.find import RECENT_SECONDS
from sessions.store.history import History
from sessions.store.revisions import latest_revision
from sessions.workspace import find_workspace

_WORTH_A_SNAPSHOT = (Kind.PROMPT, Kind.ANSWER, Kind.COMMAND, Kind.EDIT, Kind.TOOL, Kind.SUBAGENT)

# Called for each checkpoint and gap, from the watcher's thread.
Report = Callable[[Store, Checkpoint], object]


class Watcher:
    """Watches the workspace of `folder`, or with None every live session's. It can be restarted."""

    def __init__(self, folder: str | None, report: Report = lambda *_: None) -> None:
        self._store = None if folder is None else Store.holding(folder)
        self._report = report
        if self._store:
            self._store.check_root()
        self._logs: LogWatcher | None = None
        self._revision: int | None = None
        self.trouble = ""  # Why the logs could not be read the last time, if so.

    @property
    def running(self) -> bool:
        return self._logs is not None

    def start(self) -> None:
        """Returns at once."""
        if not self._logs:
            self._revision = None
            self._logs = LogWatcher(self._look_safely)
            self._logs.start()
            self._logs.stir()

    def stop(self) -> None:
        if self._logs:
            self._logs.stop()
            self._logs = None

    def look(self) -> None:
        """Snapshot for each live session with news, and the workspace itself the first time."""
        if self._revision is None and self._store:
            self._take(self._store)
        history = History()
        read_all(history.database)
        since = self._revision
        self._revision = latest_revision(history.database)
        for session in history.changed(since or 0, time.time() - RECENT_SECONDS):
            news = history.events(
                session.number, history.first_changed(session.number, since or 0) or 1
            )
            if any(event.kind in _WORTH_A_SNAPSHOT for event in news) and (
                store := self._store_of(history, session)
            ):
                newest = history.event(session.number, session.steps)
                self._take(store, session.id, newest.key if newest else "")

    def _look_safely(self) -> None:
        try:
            self.look()
            self.trouble = ""
        except (SessionsError, OSError) as error:
            debug.log_error()
            self.trouble = str(error)

    def _store_of(self, history: History, session: Session) -> Store | None:
        """The session's store, or None if it works elsewhere or has hooks."""
        workspace = find_workspace(history, session)
        if not workspace or (self._store and not contains(self._store.root, workspace.folder)):
            return None
        if is_excluded(workspace.folder, settings.load().exclude):
            return None
        store = Store.holding(workspace.folder)
        ids = (session.id, session.parent if session.relation == "subagent" else session.id)
        hooked = any(
            saved.kind == "before" and saved.session in ids for saved in catalog.checkpoints(store)
        )
        return None if hooked else store

    def _take(self, store: Store, session: str = "", call: str = "") -> None:
        started = time.time()
        try:
            checkpoint, _ = snapshot.take(store, "watch", session=session, call=call)
        except RefusedError:
            return
        except (SessionsError, OSError) as error:
            debug.log_error()
            checkpoint = catalog.note_gap(
                store, "watch", started, error=error, session=session, call=call
            )
        self._report(store, checkpoint)
        with debug.suppress(SessionsError, OSError):
            if upkeep_due(store):
                retention.prune(store)
