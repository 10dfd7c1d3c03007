"""Follows the running sessions while the app is open, and tells when one needs the person."""

import threading
import time
from typing import TYPE_CHECKING

from sessions import debug
from sessions.errors import explained
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.tui import jobs, keys

if TYPE_CHECKING:
    from sessions.status.model import SessionStatus
    from sessions.tui.app import SessionsApp

# No file changes when a process is killed, so this has to look again and again.
_BUSY_SECONDS = 1.5
_QUIET_SECONDS = 4
_SETTLED_SECONDS = 20  # While nothing works or changes, the states are worked out only this often.
_NOTICE_SECONDS = 8
_ADVICE = {"go_to_pane": "goes to its pane", "hand_off_limited": "hands it off"}


class Monitor:
    def __init__(self, app: "SessionsApp") -> None:
        self._app = app
        self._stirred = threading.Event()
        self._stopped = False
        self._last_error = ""
        self._circumstances: object = None
        self._looked = 0.0
        self._found: list[SessionStatus] = []
        self._is_first = True
        self.statuses: list[SessionStatus] = []
        self.has_looked = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._run, name="monitor", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._stirred.set()

    def stir(self) -> None:
        """Look now."""
        self._stirred.set()

    def status_of(self, session: Session | None) -> "SessionStatus | None":
        for status in self.statuses:
            if session and (status.agent, status.id) == (session.agent, session.id):
                return status
        return None

    def _run(self) -> None:
        while not self._stopped:
            self._stirred.clear()
            try:
                found = self._look()
                if not self._stopped:
                    self._app.call_later(self._show, found)
            except Exception as error:
                debug.log_error()
                self._complain(explained(error))
            self.has_looked.set()
            self._stirred.wait(_BUSY_SECONDS if self._found else _QUIET_SECONDS)

    def _look(self) -> "list[SessionStatus]":
        from sessions.running import notes
        from sessions.running.find import Running
        from sessions.status.report import catch_up, statuses

        running = Running()
        history = jobs.own_history()
        if running.signs and not self._app.refresher.caught_up.is_set():
            catch_up(history, running)
        sessions = [history.find(session_id, agent) for agent, session_id in running.signs]
        circumstances = (running.signs, sessions, [notes.read(*key) for key in running.signs])
        is_settled = all(status.activity.state in ("idle", "limited") for status in self._found)
        is_recent = time.monotonic() - self._looked < _SETTLED_SECONDS
        if not (is_settled and is_recent and circumstances == self._circumstances):
            self._found = statuses(history, running)
            self._circumstances = circumstances
            self._looked = time.monotonic()
        return self._found

    def _show(self, found: "list[SessionStatus]") -> None:
        from sessions.status.alerts import is_urgent, news

        # What needed the person before the app opened is in plain sight.
        fresh = [] if self._is_first else news(self.statuses, found)
        is_idle_app = not found and not self.statuses
        self._is_first = False
        self.statuses = found
        for status in fresh:
            self._announce(status, is_urgent(status))
        if self._app.settings.bell and any(map(is_urgent, fresh)):
            self._app.bell()
        if not is_idle_app:
            self._app.statuses_changed.publish(None)

    def _announce(self, status: "SessionStatus", is_urgent: bool) -> None:
        from sessions.views.status import title

        action = "hand_off_limited" if status.activity.state == "limited" else "go_to_pane"
        key = keys.sign("browse", action, self._app.settings.keys)
        lines = (
            f"{status.agent} is {status.activity.state}: {one_line(title(status), 60)}",
            one_line(status.activity.detail, 120),
            f"{key} {_ADVICE[action]}" if is_urgent else "",
        )
        self._app.notify(
            "\n".join(filter(None, lines)),
            severity="warning" if is_urgent else "information",
            timeout=_NOTICE_SECONDS,
            markup=False,
        )

    def _complain(self, message: str) -> None:
        if message != self._last_error and not self._stopped:
            self._last_error = message
            self._app.tell(message, "error")
