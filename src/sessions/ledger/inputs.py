"""What a ledger depends on beside its session's events, and stamps that change when that does."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from sys import intern
from typing import Any, NamedTuple

from sessions import __version__, settings
from sessions.ledger.cache import Stamps
from sessions.ledger.corrections import AllCorrections, Corrections
from sessions.store import listing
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
    steps: int


class Inputs(NamedTuple):
    own: Member
    subagents: list[Member]  # Theirs too, at any depth.
    corrections: Corrections
    stamps: Stamps


class LedgerInputs:
    """The inputs of every session, or of those with the given numbers, as they are now."""

    def __init__(self, history: History, *only: int) -> None:
        rows: Iterable[tuple[Any, ...]]
        if only:
            rows = listing.fields_with_subagents(history.database, Member._fields, only)
        else:
            rows = listing.each_with_fields(history.database, Member._fields)
        self.members = {member.number: member for member in sorted(map(_member, rows))}
        self._spawned: defaultdict[tuple[str, str], list[Member]] = defaultdict(list)
        for member in self.members.values():
            if member.relation == "subagent":
                self._spawned[member.agent, member.parent].append(member)
        self._corrections = AllCorrections(history)
        self._rules = (VERSION, __version__, settings.load().checks)
        self._plain_stamps: dict[tuple[str, str], str] = {}

    def inputs(self, number: int) -> Inputs:
        own = self.members[number]
        subagents = [member for member, _ in walk(own, self._subagents)][1:]
        corrections = self._corrections.of(number, own.project)
        recipe = _digest(self._rules, own.cwd, own.parent, own.relation, corrections.pins)
        revisions = [member.revision for member in subagents]
        rest = _digest(recipe, revisions, corrections.dismissals, corrections.amendments)
        stamps = Stamps(f"{rest}:{own.revision}", recipe, own.revision)
        return Inputs(own, subagents, corrections, stamps)

    def stamp(self, number: int) -> str:
        """The stamp alone. In one folder, those of most sessions differ only in the revision."""
        own = self.members[number]
        has_relatives = own.parent or own.relation or (own.agent, own.id) in self._spawned
        if has_relatives or number in self._corrections.sessions:
            return self.inputs(number).stamps.stamp
        place = (own.cwd, own.project)
        if place not in self._plain_stamps:
            self._plain_stamps[place] = self.inputs(number).stamps.stamp.partition(":")[0]
        return f"{self._plain_stamps[place]}:{own.revision}"

    def _subagents(self, member: Member) -> list[Member]:
        return self._spawned.get((member.agent, member.id), [])


def _member(row: tuple[Any, ...]) -> Member:
    """Thousands have one folder, so they share its name."""
    number, session_id, revision, cwd, project, *rest = row
    return Member(number, session_id, revision, intern(cwd), intern(project), *rest)


def _digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=8).hexdigest()
