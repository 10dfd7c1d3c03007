"""A chain's conversation, turn by turn."""

import re
from bisect import bisect_left
from typing import NamedTuple

from sessions.handoff.chain import Chain, Leg
from sessions.model.events import Event, Kind
from sessions.progress.ending import CALLS

RECENT_TURNS = 3

_REPLIES_READ = 400  # Of each session. No budget reaches further back.
_HOUSEKEEPING = re.compile(r"/[\w:-]+(?: \S+)?\s*")
_PROMPTS = (Kind.PROMPT, Kind.TASK)


class TurnRange(NamedTuple):
    leg: Leg
    first: int
    last: int
    spoken: list[Event]  # The prompt, then replies, plans and the person's answers.
    has_work: bool  # The agent said or did something in it.

    @property
    def prompt(self) -> Event | None:
        """The turn's prompt, or None if a packet began it."""
        return next((event for event in self.spoken[:1] if event.kind in _PROMPTS), None)

    @property
    def closing(self) -> Event | None:
        """The agent's last words."""
        said = (event for event in reversed(self.spoken) if event.kind in (Kind.REPLY, Kind.PLAN))
        return next(said, None)


def turns_of(chain: Chain) -> list[TurnRange]:
    """Newest first, without commands such as /usage that never reach the model."""
    return [turn for leg in chain.legs for turn in reversed(_turns(leg)) if _is_worth_telling(turn)]


def _turns(leg: Leg) -> list[TurnRange]:
    replies = leg.at(leg.steps(Kind.REPLY, Kind.PLAN)[-_REPLIES_READ:])
    spoken = [*leg.words, *(reply for reply in replies if reply.text.strip() and not reply.undone)]
    spoken.sort(key=lambda event: event.step)
    steps = [event.step for event in spoken]
    work = leg.steps(Kind.REPLY, Kind.PLAN, Kind.SKILL, *CALLS)
    starts = sorted({leg.first, *leg.steps(*_PROMPTS)})
    turns = []
    for first, end in zip(starts, [*starts[1:], leg.step + 1], strict=True):
        own = spoken[bisect_left(steps, first) : bisect_left(steps, end)]
        has_work = bisect_left(work, first) < bisect_left(work, end)
        turns.append(TurnRange(leg, first, end - 1, spoken=own, has_work=has_work))
    return turns


def _is_worth_telling(turn: TurnRange) -> bool:
    if turn.prompt:
        return turn.has_work or not _HOUSEKEEPING.fullmatch(turn.prompt.text)
    return bool(turn.spoken) or (turn.has_work and turn.last == turn.leg.step)
