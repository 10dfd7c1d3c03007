"""Tests each checkpoint in the workspace itself: a journalled rewind, the run, and an undo."""

import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sessions.checkpoints import journal, snapshot
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.rewind import apply, build_plan
from sessions.rewind.build_plan import Scope
from sessions.rewind.cautions import about_running_agents
from sessions.rewind.model import Plan

_STOPPING = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


class InPlace:
    """Tests stages in the workspace itself, by rewinding it.

    At most one rewind stands at a time, so after a kill `sessions undo` brings all back.
    """

    def __init__(self, store: Store, borrowed: Sequence[str]) -> None:
        build_plan.refuse_if_unfinished(store)
        self.root = store.root
        self.warnings = about_running_agents(store)
        self._store = store
        self._borrowed = Scope(borrowed)
        self._beginning, _ = snapshot.take(store, "safety", message="Before a bisection")

    @contextmanager
    def holding(self, checkpoint: Checkpoint) -> Iterator[None]:
        standing = {record.id for record in journal.standing(self._store)}
        try:
            with _signals_held():
                self._go_to(checkpoint)
            yield
        finally:
            with _signals_held():
                self._come_back(standing)

    def _go_to(self, checkpoint: Checkpoint) -> None:
        plan = build_plan.plan_to(self._store, checkpoint)
        self.warnings += [
            f"{entry.path} was tested as it is now: {entry.reason}."
            for entry in plan.entries
            if entry.action == "leave"
        ]
        kept = {entry.path for entry in plan.changes if self._borrowed.names(entry.path)}
        apply.apply(_titled(plan.without(kept), f"Bisect: test checkpoint {checkpoint.id}"))

    def _come_back(self, standing_before: set[str]) -> None:
        standing = {record.id for record in journal.standing(self._store)}
        if journal.unfinished(self._store) or standing - standing_before:
            apply.apply(build_plan.plan_undo(self._store))
        rest = build_plan.plan_to(self._store, self._beginning)
        if rest.changes:
            result = apply.apply(_titled(rest, "Bisect: take back what a run changed"))
            paths = ", ".join(entry.path for entry in rest.changes[:5])
            self.warnings.append(
                f"Files changed during a run and were put back: {paths}. "
                f"Checkpoint {result.safety} has them as they were then."
            )


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """A closed terminal or a `kill` then unwinds as Ctrl-C does, and cleans up."""
    with _handling(signal.default_int_handler):
        yield


def _titled(plan: Plan, title: str) -> Plan:
    return replace(plan, title=title)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Ctrl-C takes effect only afterwards. It also reaches git, which would die half done."""
    if sys.platform == "win32":
        with _handling(signal.SIG_IGN):
            yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, _STOPPING)  # Children inherit the mask.
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


@contextmanager
def _handling(handler: "signal._HANDLER") -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = {number: signal.signal(number, handler) for number in _STOPPING}
    try:
        yield
    finally:
        for number, old in previous.items():
            signal.signal(number, old)
