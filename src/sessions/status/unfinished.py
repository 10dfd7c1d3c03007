"""What is still owed across sessions: open requests, todos and criteria, and failing checks."""

from collections.abc import Collection
from typing import NamedTuple

from sessions.ledger import amendments, corrections
from sessions.ledger.amendments import BY_PERSON
from sessions.ledger.badges import known_badges
from sessions.ledger.load import load_ledgers
from sessions.model.ledger import Badges, Finding, Ledger, Obligation
from sessions.model.session import Session
from sessions.progress.ending import How, ending_of
from sessions.project_groups import ProjectGroups
from sessions.store.handoffs import handed_on
from sessions.store.history import History

Item = Obligation | Finding


class Owed(NamedTuple):
    project: str
    session: Session
    items: list[Item]
    ending: How


class Unfinished(NamedTuple):
    owed: list[Owed]  # By project, the one with the newest session first.
    not_analysed: int  # Sessions whose ledgers are yet to be computed.


def unfinished(
    history: History, project: str | None = None, working: Collection[int] = ()
) -> Unfinished:
    """The work still owed, but not by sessions that are in `working` or were handed on."""
    groups = ProjectGroups.stored(history)
    in_scope = [
        number
        for number, folder, relation in history.fields(["number", "project", "relation"])
        if relation != "subagent" and (project is None or groups.of(folder) == groups.of(project))
    ]
    badges = known_badges(history)
    left_out = handed_on(history) | set(working)
    owing = {number for number, known in badges.items() if _may_owe(known)} - left_out
    candidates = history.numbered(owing.intersection(in_scope))
    ledgers = load_ledgers(history, [session.number for session in candidates])
    by_project: dict[str, list[Owed]] = {}
    for session, ledger in zip(candidates, ledgers, strict=True):
        ending = ending_of(history, session).how
        items = _items(ledger, ending)
        if items:
            group = groups.of(session.project)
            by_project.setdefault(group, []).append(Owed(group, session, items, ending=ending))
    return Unfinished(
        owed=[owed for group in by_project.values() for owed in group],
        not_analysed=sum(number not in badges for number in in_scope),
    )


def close_item(history: History, session: Session, item: Item, *, undo: bool = False) -> None:
    if isinstance(item, Obligation):
        amendments.tick(history, session, item, undo=undo)
    elif undo:
        corrections.reinstate(history, session, item)
    else:
        corrections.dismiss(history, session, item)


def _may_owe(badges: Badges) -> bool:
    return bool(badges.open or badges.failing or badges.open_goal)


def _items(ledger: Ledger, ending: How) -> list[Item]:
    """A request that has had its answer is owed only through its items."""
    items: list[Item] = []
    goal = ledger.goal
    if goal and goal.status == "open" and (ending != "answered" or goal.source == BY_PERSON):
        items.append(goal)
    items += [finding for finding in ledger.loud if finding.kind == "failing-check"]
    return [*items, *ledger.open_items]
