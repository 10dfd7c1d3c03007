"""Rules that the person keeps saying, and might want to pin. None reaches a model unaccepted."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from sessions.effects.bans import is_freeze
from sessions.language.bans import bans_in
from sessions.language.lifting import is_passing, is_standing
from sessions.ledger.corrections import make_id
from sessions.model.ledger import Ledger, Obligation
from sessions.model.session import Session
from sessions.rules.meaning import Meaning, meaning_of
from sessions.store.history import History

_MAX_CHARS = 400
_TAKEN_BACK = ("lifted", "replaced by a later rule")  # How the reasons for it begin.


class Suggestion(Struct, kw_only=True):
    id: str
    text: str
    sessions: list[str]  # The ids of those in which it was said, oldest first.
    agents: list[str]
    other_projects: int  # In how many of those it was said too.
    said_after_breach: bool
    meanings: list[str]  # The key of each wording.


class Saying(NamedTuple):
    session: Session
    rule: Obligation
    meaning: Meaning


def suggest(
    project: str,
    said: Iterable[Saying],
    pinned: Iterable[str],
    decided: Collection[str],
) -> list[Suggestion]:
    """The most often said first. `pinned` are texts, and `decided` are keys of meanings."""
    sayings = sorted(said, key=lambda saying: (saying.session.started, saying.rule.step))
    held = [meaning_of(text) for text in pinned]
    found = []
    for group in _groups(sayings, project):
        if any(saying.meaning.key in decided for saying in group):
            continue
        if any(saying.meaning.is_like(pin) for saying in group for pin in held):
            continue
        suggestion = _suggestion(group, project)
        if len(suggestion.sessions) > 1 or suggestion.said_after_breach:
            found.append(suggestion)
    return sorted(found, key=lambda suggestion: -len(suggestion.sessions))


def sayings_in(history: History, number: int, ledger: Ledger) -> Iterator[Saying]:
    """The rules that the person typed in this very session, and meant to last."""
    rules = [rule for rule in ledger.obligations if _is_lasting(rule)]
    session = history.session(number) if rules else None
    if session is None:
        return
    events = history.events_at(session.number, {rule.step for rule in rules})
    copied = {event.step for event in events if event.inherited}
    for rule in rules:
        meaning = meaning_of(rule.text)
        if rule.step not in copied and meaning.terms:
            yield Saying(session, rule, meaning)


def _is_lasting(rule: Obligation) -> bool:
    if rule.source or rule.inherited_from or len(rule.text) > _MAX_CHARS:
        return False
    if rule.status == "dismissed" or rule.reason.startswith(_TAKEN_BACK):
        return False
    if rule.kind == "acceptance":
        return is_standing(rule.text)
    if rule.kind != "constraint" or is_passing(rule.text):
        return False
    return is_standing(rule.text) or not any(map(is_freeze, bans_in(rule.text)))


def _groups(sayings: list[Saying], project: str) -> list[list[Saying]]:
    """Sayings of one rule. Each group begins with the first in this project."""
    groups: list[list[Saying]] = []
    by_key: dict[str, list[Saying]] = {}
    for saying in sorted(sayings, key=lambda saying: saying.session.project != project):
        alike = (group for group in groups if group[0].meaning.is_like(saying.meaning))
        group = by_key.get(saying.meaning.key) or next(alike, None)
        if group is None:
            if saying.session.project != project:
                continue
            group = []
            groups.append(group)
        group.append(saying)
        by_key[saying.meaning.key] = group
    return groups


def _suggestion(group: list[Saying], project: str) -> Suggestion:
    wordings = Counter(saying.rule.text for saying in group if saying.session.project == project)
    sessions = sorted((saying.session for saying in group), key=lambda session: session.started)
    return Suggestion(
        id=make_id(project, group[0].meaning.key),
        text=wordings.most_common(1)[0][0],
        sessions=list(dict.fromkeys(session.id for session in sessions)),
        agents=sorted({session.agent for session in sessions}),
        other_projects=len({session.project for session in sessions} - {project}),
        said_after_breach=any(_follows_a_breach(saying, group) for saying in group),
        meanings=sorted({saying.meaning.key for saying in group}),
    )


def _follows_a_breach(saying: Saying, group: list[Saying]) -> bool:
    return any(
        other.rule.broken_at < saying.rule.step
        for other in group
        if other.session is saying.session and other.rule.broken_at
    )
