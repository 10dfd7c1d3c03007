"""What a session's ledger depends on beside its own events, and stamps that change when any of it
does.
"""

import hashlib
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from sessions import __version__, settings
from sessions.ledger.cache import Stamps
from sessions.ledger.corrections import AllCorrections, Corrections
from sessions.store.family import walk
from sessions.store.history import History

VERSION = 35  # Raise it when any part of the fold changes its state or its results.


class Member(NamedTuple):
    """A session or one of its subagents."""

    number: int
    id: str
    revision: int
    cwd: str
    project: str
    started: float
    parent: str
    relation: str
    agent: str


class Inputs(NamedTuple):
    own: Member
    subagents: list[Member]  # Theirs too, at any depth.
    corrections: Corrections
    stamps: Stamps


class LedgerInputs:
    """The inputs of every session, or of just one, as they are now."""

    def __init__(self, history: History, only: int | None = None) -> None:
        if only is None:
            rows = history.fields(Member._fields)
        else:
            session = history.session(only)
            family = history.family(session) if session else []
            rows = [attrgetter(*Member._fields)(member) for member in family]
        self.members = {row[0]: Member(*row) for row in sorted(rows)}
        self._spawned: defaultdict[tuple[str, str], list[Member]] = defaultdict(list)
        for member in self.members.values():
            if member.relation == "subagent":
                self._spawned[member.agent, member.parent].append(member)
        self._corrections = AllCorrections(history)
        self._rules = (VERSION, __version__, settings.load().checks)

    def inputs(self, number: int) -> Inputs:
        own = self.members[number]
        family = [member for member, _ in walk(own, self._subagents)]
        corrections = self._corrections.of(number, own.project)
        recipe = _digest(self._rules, own.cwd, own.parent, own.relation, corrections.pins)
        revisions = [member.revision for member in family]
        stamp = _digest(recipe, revisions, corrections.dismissals, corrections.amendments)
        return Inputs(own, family[1:], corrections, Stamps(stamp, recipe, own.revision))

    def _subagents(self, member: Member) -> list[Member]:
        return self._spawned.get((member.agent, member.id), [])


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()
