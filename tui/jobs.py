"""Slow work runs in a thread. Its result comes back to the screen, and its error as a notice."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from textual.dom import DOMNode
from textual.timer import Timer
from textual.worker import get_current_worker

from sessions import debug
from sessions.errors import explained
from sessions.model.text import printable
from sessions.store.history import History

ResultT = TypeVar("ResultT")

_threads = threading.local()


def run(
    node: DOMNode,
    group: str,
    work: Callable[[History], ResultT],
    then: Callable[[ResultT], object],
    failed: Callable[[], object] = lambda: None,
) -> None:
    """A newer job of the same group takes the place of an older one, whose result is dropped."""
    app = node.app

    def job() -> None:
        worker = get_current_worker()

        def finish(result: ResultT) -> None:
            if not worker.is_cancelled:
                then(result)

        try:
            if not worker.is_cancelled:
                node.call_later(finish, work(own_history()))
        except Exception as error:
            debug.log_error()
            app.notify(printable(explained(error)), severity="error", markup=False, timeout=10)
            node.call_later(failed)

    node.run_worker(job, group=group, exclusive=True, thread=True, exit_on_error=False)


class Repeater(Generic[ResultT]):
    """A job that is asked for again and again.

    Were each to replace the last, a slow one would never end.
    """

    def __init__(
        self, node: DOMNode, work: Callable[[History], ResultT], then: Callable[[ResultT], object]
    ) -> None:
        self._node = node
        self._work = work
        self._then = then
        self._running = self._again = False

    def __call__(self) -> None:
        self._again = self._running
        if not self._running:
            self._running = True
            run(self._node, f"repeater {id(self)}", self._work, self._finish, self._rest)

    def _finish(self, result: ResultT) -> None:
        self._then(result)
        self._rest()

    def _rest(self) -> None:
        self._running = False
        if self._again:
            self()


class Delay:
    """Calls back once it has not been asked to for a moment."""

    def __init__(self, node: DOMNode, seconds: float, callback: Callable[[], object]) -> None:
        self._node = node
        self._seconds = seconds
        self._callback = callback
        self._timer: Timer | None = None

    @property
    def due(self) -> bool:
        return self._timer is not None

    def __call__(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self._node.set_timer(self._seconds, self._fire)

    def _fire(self) -> None:
        self._timer = None
        self._callback()


def superseded() -> bool:
    """Whether the job in hand may stop, since nobody wants its result any more."""
    return get_current_worker().is_cancelled


def own_history() -> History:
    if not hasattr(_threads, "history"):
        _threads.history = History()
    history: History = _threads.history
    return history
