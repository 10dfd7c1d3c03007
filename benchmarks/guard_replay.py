"""Replays every call in the history through the guard, and prints each that it would stop.

HOME=FOLDER python -m benchmarks.guard_replay
"""

from collections.abc import Iterator
from typing import Any

from msgspec import structs

from sessions.ingest.workers import read_all
from sessions.ledger.fold import Folder
from sessions.ledger.inputs import Inputs, LedgerInputs
from sessions.ledger.load import load_ledger
from sessions.model.events import Event, Kind, Status
from sessions.model.ledger import Ledger
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.rules.in_force import rules_of
from sessions.rules.verdict import Breach, breaches
from sessions.store.history import History


class GuardedFolder(Folder):
    """Asks the guard about each command, edit and read, a subagent's included."""

    def __init__(self, history: History, inputs: Inputs) -> None:
        def load(number: int, step: int | None) -> Ledger:
            session = history.session(number)
            return load_ledger(history, session, step) if session else Ledger()

        super().__init__(history, inputs, None, load)
        self._corrections = inputs.corrections
        self.calls = 0
        self.calls_under_rules = 0
        self.stops: list[tuple[Event, Breach]] = []

    def _take_deed(self, event: Event, *args: Any, **options: Any) -> None:
        if event.by_agent and not event.inherited and event.kind is not Kind.TOOL:
            in_force = rules_of(self.fold, self._corrections)
            self.calls += 1
            self.calls_under_rules += bool(in_force.rules)
            found = breaches(in_force, _as_planned(event))
            self.stops += [(event, breach) for breach in found[:1]]
        super()._take_deed(event, *args, **options)


def _as_planned(event: Event) -> Event:
    """Without what only its result told."""
    changes = event.changes if event.kind is Kind.EDIT else []
    return structs.replace(event, status=Status.OK, exit_code=None, output="", changes=changes)


def _replayed(history: History) -> Iterator[tuple[Session, GuardedFolder]]:
    everyone = LedgerInputs(history)
    for session in history.sessions():
        folder = GuardedFolder(history, everyone.inputs(session.number))
        folder.catch_up(session.steps)
        yield session, folder


def main() -> None:
    history = History()
    read_all(history.database)
    calls = under_rules = stopped = 0
    for session, folder in _replayed(history):
        calls += folder.calls
        under_rules += folder.calls_under_rules
        stopped += len(folder.stops)
        for event, (rule, violation) in folder.stops:
            print(f"{session.id} step {event.step}: {one_line(violation.text, 120)}")
            print(f"    {one_line(rule.text, 300)} ({rule.origin})")
    print(f"{calls:,} calls, {under_rules:,} of them under a rule, {stopped:,} stopped")


if __name__ == "__main__":
    main()
