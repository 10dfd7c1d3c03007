"""Which sessions the list shows, and in what order. Nothing here knows the screen."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from sessions.model.ledger import Badges
from sessions.model.session import Session
from sessions.project_groups import ProjectGroups
from sessions.store.family import walk
from sessions.store.history import History

if TYPE_CHECKING:
    from sessions.search.engine import Hit, Searcher
    from sessions.search.snippets import Finder

PAGE = 24
_MAX_DEPTH = 4
ORDERS: dict[str, Callable[[Session, Badges], object]] = {
    "best": lambda session, badges: 0,
    "newest": lambda session, badges: -session.updated,
    "longest": lambda session, badges: -session.steps,
    "most findings": lambda session, badges: (
        -badges.alarms,
        -badges.warnings,
        -badges.open,
    ),
}


class ListQuery(NamedTuple):
    query: str = ""
    project: str | None = None
    agent: str | None = None
    order: str = "best"
    unfolded: frozenset[str] = frozenset()
    limit: int = PAGE


class SessionRow(NamedTuple):
    session: Session
    depth: int = 0
    subagents: int = 0
    hit: "Hit | None" = None

    @property
    def step(self) -> int | None:
        return self.hit.step if self.hit and self.hit.snippet else None


class ListResult(NamedTuple):
    list_query: ListQuery
    rows: list[SessionRow]
    counts: Counter[str]  # By agent, whichever one is chosen.
    remark: str = ""
    finder: "Finder | None" = None
    more: bool = False
    rough: bool = False  # From a quick search, so worth asking for again.


class _Engine:
    """A searcher that is opened when first needed, and used by one thread at a time."""

    def __init__(self) -> None:
        self._searcher: Searcher | None = None
        self._lock = threading.Lock()

    @contextmanager
    def held(self) -> "Iterator[Searcher]":
        from sessions.search.engine import Searcher

        with self._lock:
            self._searcher = self._searcher or Searcher(History())
            yield self._searcher


class Catalog:
    def __init__(self, sessions: list[Session]) -> None:
        self.sessions = {session.number: session for session in sessions}
        self.badges: dict[int, Badges] = {}
        self.groups = ProjectGroups(sessions)
        self.handed_on: set[int] = set()
        # Two, so that a keystroke never waits for a thorough search.
        self._quick = _Engine()
        self._thorough = _Engine()

    def reload(self, history: History) -> None:
        from sessions.ledger.badges import known_badges
        from sessions.store.handoffs import handed_on

        sessions = history.by_number(self.sessions)
        self.groups = ProjectGroups(sessions.values())
        self.sessions = sessions
        self.handed_on = handed_on(history)
        self.badges = known_badges(history)
        self.completions("")  # So that the first keystroke finds the index open.

    def listing(self, list_query: ListQuery, quick: bool = False) -> ListResult:
        return (
            self._search(list_query, quick) if list_query.query.strip() else self._tree(list_query)
        )

    def in_scope(self, project: str | None) -> list[Session]:
        """The sessions of a project with its worktrees and clones, or all."""
        sessions = list(self.sessions.values())
        return self.groups.within(project, sessions) if project else sessions

    def completions(self, query: str) -> list[str]:
        with self._quick.held() as searcher:
            return searcher.completions(query)

    def _search(self, list_query: ListQuery, quick: bool) -> ListResult:
        project = None
        if list_query.project and "project:" not in list_query.query:
            project = frozenset(
                {
                    list_query.project,
                    *(session.project for session in self.in_scope(list_query.project)),
                }
            )
        engine = self._quick if quick else self._thorough
        with engine.held() as searcher:
            results = searcher.search(
                list_query.query,
                limit=list_query.limit,
                project=project,
                agent=list_query.agent,
                quick=quick,
            )
        sessions = self.sessions
        rows = [
            SessionRow(sessions[hit.session], hit=hit)
            for hit in results.hits
            if hit.session in sessions
        ]
        if list_query.order != "best":
            hits = {row.session.number: row.hit for row in rows}
            found = (sessions[number] for number in results.matched if number in sessions)
            rows = [
                SessionRow(session, hit=hits.get(session.number))
                for session in self._sorted(found, list_query)
                if list_query.agent in (None, session.agent)
            ]
        remarks = [f"also “{meant}” for “{typed}”" for typed, meant in results.corrections.items()]
        counts = Counter(sessions[number].agent for number in results.matched if number in sessions)
        return ListResult(
            list_query,
            rows,
            counts,
            remark=" · ".join([*remarks, *results.notes]),
            finder=results.finder,
            more=len(rows) < results.total,
            rough=results.rough,
        )

    def _tree(self, list_query: ListQuery) -> ListResult:
        scope = self.in_scope(list_query.project)
        ordered = self._sorted(
            (session for session in scope if list_query.agent in (None, session.agent)), list_query
        )
        by_id = {session.id: session for session in ordered}
        children: defaultdict[str, list[Session]] = defaultdict(list)
        for session in ordered:
            children[session.parent].append(session)
        rows: list[SessionRow] = []
        placed: set[int] = set()

        def shown_below(session: Session) -> list[Session]:
            shown = [
                child
                for child in children.get(session.id, ())
                if child.relation != "subagent" or session.id in list_query.unfolded
            ]
            return sorted(shown, key=lambda child: child.started)

        def place(top: Session) -> None:
            for session, depth in walk(top, shown_below, placed):
                below = children.get(session.id, ())
                subagents = sum(child.relation == "subagent" for child in below)
                rows.append(SessionRow(session, min(depth, _MAX_DEPTH), subagents))

        for session in ordered:  # A family stands where its first member would.
            if session.relation != "subagent" and session.number not in placed:
                place(_ancestor(session, by_id))
                place(session)
        return ListResult(
            list_query,
            rows,
            Counter(session.agent for session in scope if session.relation != "subagent"),
        )

    def _sorted(self, sessions: Iterator[Session], list_query: ListQuery) -> list[Session]:
        key = ORDERS[list_query.order]
        clean = Badges()
        return sorted(
            sessions,
            key=lambda session: (
                key(session, self.badges.get(session.number, clean)),
                -session.updated,
            ),
        )


def _ancestor(session: Session, by_id: dict[str, Session]) -> Session:
    def above(member: Session) -> list[Session]:
        return [by_id[member.parent]] if member.parent in by_id else []

    *_, (top, _) = walk(session, above)
    return top
