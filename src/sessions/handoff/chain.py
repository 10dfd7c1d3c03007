"""The sessions that worked on a task, one handing off to the next."""

from functools import cached_property

from sessions.ledger.load import load_ledger
from sessions.model.events import Event, Kind
from sessions.model.ledger import Obligation
from sessions.model.session import Session
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.store.origins import Origin, origin_of

_FIRST_PROMPTS = 60
_LAST_PROMPTS = 440


class Leg:
    """One session of a chain, up to the step at which it handed off."""

    def __init__(self, history: History, origin: Origin, earlier: bool) -> None:
        self.history = history
        self.session, self.step, self.note = origin
        self.ref = short_id(history.database, self.session.id)
        self.label = self.ref if earlier else ""
        self.ledger = load_ledger(
            history, self.session, at=self.step if self.step < self.session.steps else None
        )
        self._outline = history.outline(self.session.number)

    def steps(self, *kinds: Kind) -> list[int]:
        return [step for step in self._outline.steps(*kinds) if step <= self.step]

    def events(self, *kinds: Kind) -> list[Event]:
        """The events of these kinds, without those that were undone."""
        return [event for event in self.at(self.steps(*kinds)) if not event.undone]

    def at(self, steps: list[int]) -> list[Event]:
        return list(self.history.events_at(self.session.number, steps))

    @cached_property
    def words(self) -> list[Event]:
        """What the person typed, undone turns too. Of a very long session, only the start and the end."""
        steps = self.steps(Kind.PROMPT, Kind.ANSWER)
        return self.at(steps[:_FIRST_PROMPTS] + steps[_FIRST_PROMPTS:][-_LAST_PROMPTS:])

    def origin(self) -> Origin | None:
        return next(
            filter(None, (origin_of(self.history, event) for event in self.events(Kind.HANDOFF))),
            None,
        )


class Chain:
    def __init__(self, history: History, session: Session, step: int, note: str = "") -> None:
        self.last = Leg(history, Origin(session, step, note), earlier=False)
        self.legs = [self.last]  # Newest first.
        while (origin := self.legs[-1].origin()) and all(
            leg.session.id != origin.session.id for leg in self.legs
        ):
            self.legs.append(Leg(history, origin, earlier=True))
        self.ledger = self.last.ledger
        self._firsts = {
            each.id: (leg, each) for leg in self.legs for each in leg.ledger.obligations
        }
        self._latest = {
            each.id: each for leg in reversed(self.legs) for each in leg.ledger.obligations
        }

    def owed(self, *kinds: str) -> list[Obligation]:
        return [each for each in self.ledger.obligations if each.kind in kinds and each.in_force]

    def ever(self, *kinds: str) -> list[Obligation]:
        """Every such obligation of the chain in its latest state, also those that ended before a handoff."""
        return [each for each in self._latest.values() if each.kind in kinds]

    def place(self, obligation: Obligation) -> tuple[int, str]:
        """The step at which an obligation arose, and the label of that session."""
        leg, first = self._firsts[obligation.id]
        return first.step, leg.label
