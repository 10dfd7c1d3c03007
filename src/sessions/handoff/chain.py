"""The sessions that worked on a task, one handing off to the next."""

from collections.abc import Iterable
from functools import cached_property
from typing import Protocol, TypeVar

from sessions.ledger.load import load_ledger
from sessions.model.events import Event, Kind
from sessions.model.foreign_packet import orders_in
from sessions.model.ledger import Obligation
from sessions.model.session import Session
from sessions.progress.commits import Published, published_by
from sessions.progress.ending import CALLS, Ending, ending_of
from sessions.store.handoffs import source_of
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.store.origins import Origin

_FIRST_PROMPTS = 60
_LAST_PROMPTS = 440
_LAST_CALLS = 3000


class _Placed(Protocol):
    step: int


P = TypeVar("P", bound=_Placed)


class Leg:
    """A stretch of one session, from where the work reached it to where the work left."""

    def __init__(self, history: History, origin: Origin, is_earlier: bool) -> None:
        self.history = history
        self.session = origin.session
        self.step = origin.step
        self.note = origin.note
        self.ref = short_id(history.database, self.session.id)
        self.label = self.ref if is_earlier else ""
        self.ledger = load_ledger(history, self.session, at=self.step)
        self._outline = history.outline(self.session.number)
        self.first = 1
        self.source: Origin | None = None  # Where the work came from.
        for arrival in reversed(self.events(Kind.HANDOFF)):
            self.source = source_of(history, arrival)
            if self.source:
                self.first = self._start_of_visit(arrival, self.source)
                break

    def steps(self, *kinds: Kind) -> list[int]:
        return [step for step in self._outline.steps(*kinds) if self.first <= step <= self.step]

    def events(self, *kinds: Kind) -> list[Event]:
        """The events of these kinds, without those that were undone."""
        return [event for event in self.at(self.steps(*kinds)) if not event.undone]

    def at(self, steps: Iterable[int]) -> list[Event]:
        return list(self.history.events_at(self.session.number, steps))

    def own(self, entries: Iterable[P]) -> list[P]:
        """The entries of the leg's ledger that lie in this stretch."""
        return [entry for entry in entries if entry.step >= self.first]

    def _start_of_visit(self, arrival: Event, source: Origin) -> int:
        """A hook may bring the packet just after the prompt with which the person came back."""
        prompts = [step for step in self.steps(Kind.PROMPT) if step < arrival.step]
        for prompt in self.at(prompts[-1:]):
            if not arrival.by_user and (prompt.time or 0) > source.session.started:
                return prompt.step
        return arrival.step

    @cached_property
    def published(self) -> Published:
        return published_by(self.at(self.steps(Kind.COMMAND, Kind.TOOL)[-_LAST_CALLS:]))

    @cached_property
    def words(self) -> list[Event]:
        """What the agent was told, undone turns too. Of a long session, the start and the end."""
        steps = self.steps(Kind.PROMPT, Kind.ANSWER, Kind.TASK)
        events = self.at(steps[:_FIRST_PROMPTS] + steps[_FIRST_PROMPTS:][-_LAST_PROMPTS:])
        for event in events:
            event.text = orders_in(event.text).prompt
        return events


class Chain:
    def __init__(
        self,
        history: History,
        session: Session,
        step: int,
        note: str = "",
        reader: Session | None = None,
    ) -> None:
        """With `reader`, the chain reaches back only to where the work last left that session."""
        self.legs = _legs(history, Origin(session, step, note), reader)  # Newest first.
        self.last = self.legs[0]
        self.ledger = self.last.ledger
        self._firsts: dict[str, tuple[Leg, Obligation]] = {}
        self._latest: dict[str, Obligation] = {}
        for leg in reversed(self.legs):
            for obligation in leg.ledger.obligations:
                self._firsts.setdefault(obligation.id, (leg, obligation))
                self._latest[obligation.id] = obligation

    @cached_property
    def active(self) -> Leg:
        """The last leg in which anything happened. A session may pass a packet on untouched."""
        busy = (leg for leg in self.legs if leg.steps(Kind.PROMPT, Kind.REPLY, *CALLS))
        return next(busy, self.last)

    @cached_property
    def ending(self) -> Ending:
        return ending_of(self.active.history, self.active.session, self.active.step)

    def owed(self, *kinds: str) -> list[Obligation]:
        in_force = (obligation for obligation in self.ledger.obligations if obligation.in_force)
        return [obligation for obligation in in_force if obligation.kind in kinds]

    def ever(self, *kinds: str) -> list[Obligation]:
        """Every such obligation in its latest state, also those that ended before a handoff."""
        return [obligation for obligation in self._latest.values() if obligation.kind in kinds]

    def place(self, obligation: Obligation) -> tuple[int, str]:
        """The step at which an obligation arose, and the label of that session."""
        leg, first = self._firsts[obligation.id]
        return first.step, leg.label

    def prompt_of(self, obligation: Obligation) -> Event | None:
        """The words in which an obligation arose, if someone said them to the agent."""
        leg, first = self._firsts[obligation.id]
        return next((event for event in leg.words if event.step == first.step), None)


def _legs(history: History, last: Origin, reader: Session | None) -> list[Leg]:
    """Work may come back to a session, which then has a leg for each visit."""
    legs: list[Leg] = []
    unread: dict[int, Origin] = {}  # Of each session met so far, the steps that no leg covers.
    origin: Origin | None = last
    while origin and not (reader and origin.session.number == reader.number):
        rest = unread.pop(origin.session.number, None)
        if rest:
            origin = origin._replace(step=rest.step)
        elif any(leg.session.number == origin.session.number for leg in legs):
            break
        leg = Leg(history, origin, is_earlier=origin.session.number != last.session.number)
        legs.append(leg)
        if leg.first > 1:
            unread[leg.session.number] = Origin(leg.session, leg.first - 1, "")
        origin = leg.source
    # A packet may be pasted into a session that has a past of its own.
    for rest in unread.values():
        leg = Leg(history, rest, is_earlier=rest.session.number != last.session.number)
        if leg.words:
            legs.append(leg)
    return legs
