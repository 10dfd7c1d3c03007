"""What a session's ledger depends on beside its own events, and stamps that change when any of it does."""

import hashlib
from collections import defaultdict
from typing import NamedTuple

from sessions import __version__, settings
from sessions.ledger.cache import Stamps
from sessions.ledger.corrections import AllCorrections, Corrections
from sessions.store.history import History

VERSION = 13  # Raise it when any part of the fold changes its state or its results.
_COLUMNS = "number, id, revision, cwd, project, started, parent, relation, agent"
_FAMILY = f"""
WITH RECURSIVE family(member) AS (
    SELECT id FROM sessions WHERE number = ?
    UNION SELECT id FROM sessions JOIN family ON parent = member WHERE relation = 'subagent'
) SELECT {_COLUMNS} FROM listed WHERE id IN family"""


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
        database = history.database
        rows = (
            database.rows(f"SELECT {_COLUMNS} FROM listed")
            if only is None
            else database.rows(_FAMILY, only)
        )
        self.members = {row[0]: Member(*row) for row in sorted(rows)}
        self._spawned: defaultdict[str, list[Member]] = defaultdict(list)
        for member in self.members.values():
            if member.relation == "subagent":
                self._spawned[member.parent].append(member)
        self._corrections = AllCorrections(history)
        self._rules = (VERSION, __version__, settings.load().checks)

    def inputs(self, number: int) -> Inputs:
        own = self.members[number]
        family = [own]
        for member in family:
            family += [child for child in self._spawned.get(member.id, ()) if child not in family]
        corrections = self._corrections.of(number, own.project)
        recipe = _digest(self._rules, own.cwd, own.parent, own.relation, corrections.pins)
        stamp = _digest(recipe, [member.revision for member in family], corrections.dismissals)
        return Inputs(own, family[1:], corrections, Stamps(stamp, recipe, own.revision))


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()
