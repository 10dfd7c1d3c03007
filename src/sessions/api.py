"""The Python API: sessions, events, ledgers and search. Import its names from `sessions`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self, overload

from sessions.errors import SessionsError
from sessions.indexers import plugins
from sessions.ingest.resolve import look_up
from sessions.model.events import Event, Kind
from sessions.model.ledger import Ledger
from sessions.model.periods import period
from sessions.model.session import Session
from sessions.project_groups import ProjectGroups
from sessions.projects import project_of
from sessions.search.background import refresh_in_background
from sessions.search.engine import Searcher
from sessions.store.history import History

Ref = Session | str | os.PathLike[str]


@dataclass(frozen=True)
class SearchHit:
    """A session that matches, and its best step."""

    session: Session
    step: int
    snippet: str
    spans: list[tuple[int, int]]  # Where the matched words start and end in the snippet.


@dataclass(frozen=True)
class SearchResults(Sequence[SearchHit]):
    """The hits, best first. It can be iterated and indexed as a list of them."""

    hits: list[SearchHit]
    total: int  # The sessions that match, whatever the limit.
    corrections: dict[str, str]  # What was typed, and the other spelling that was searched for.
    notes: list[str]  # What the person should know, such as a filter that was not understood.

    @overload
    def __getitem__(self, index: int) -> SearchHit: ...
    @overload
    def __getitem__(self, index: slice) -> list[SearchHit]: ...
    def __getitem__(self, index: int | slice) -> SearchHit | list[SearchHit]:
        return self.hits[index]

    def __len__(self) -> int:
        return len(self.hits)


def open_history(*, refresh: bool = True) -> "SessionHistory":
    """Open the history that the `sessions` command keeps, and read what is new in the logs.

    With `refresh=False` no log is read, and the answers come from what is stored already.
    """
    plugins.refresh()
    history = SessionHistory(History())
    if refresh:
        history.refresh()
    return history


class SessionHistory:
    """Every agent's sessions. Get one from `open_history`, and use it in one thread.

    Where a method takes a session, it also takes an id, a prefix of one, a log's path or "last".
    """

    def __init__(self, store: History) -> None:
        self._store = store
        self._searcher: Searcher | None = None
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Release the files. The sessions, events and ledgers that were returned stay usable."""
        self._is_closed = True
        self._searcher = None
        self._store.database.close()

    def refresh(self) -> None:
        """Read what is new in the agents' logs."""
        self._open()
        # Worker processes started from here would run the caller's script again.
        refresh_in_background(_ignore_progress, ledgers=False)

    def sessions(
        self,
        *,
        project: str | os.PathLike[str] | None = None,
        agent: str | None = None,
        since: datetime | float | str | None = None,
        subagents: bool = False,
        limit: int | None = None,
    ) -> list[Session]:
        """The sessions, newest first.

        `project` is any folder in a project, whose worktrees and clones count too. `since` keeps
        those active from then on: a datetime, seconds since the epoch, or a text such as "3d".
        """
        _check_limit(limit)
        found = self._open().sessions(subagents=subagents)
        if project is not None:
            folder = os.path.abspath(os.path.expanduser(project))
            found = ProjectGroups(found).within(project_of(folder), found)
        if agent is not None:
            found = [session for session in found if session.agent == agent]
        if since is not None:
            start = _seconds(since)
            found = [session for session in found if session.updated >= start]
        return found[:limit]

    def session(self, ref: Ref = "last") -> Session:
        """One session as it is stored now. "last" is the newest in the current folder's project.

        Raises `SessionsError` if there is none, and `AmbiguousError` if there are several.
        """
        if not isinstance(ref, Session):
            return look_up(self._open(), os.fspath(ref))
        current = self._open().find(ref.id, ref.agent)
        if current is None:
            raise SessionsError(f"Session {ref.id} is no longer in the history.")
        return current

    def subagents(self, session: Ref) -> list[Session]:
        """The subagents that it spawned itself, oldest first."""
        return self._open().subagents(self.session(session))

    def events(
        self,
        session: Ref,
        *,
        kinds: str | Iterable[str] | None = None,
        first: int = 1,
        last: int | None = None,
    ) -> Iterator[Event]:
        """Its steps from `first` to `last`, both included, read as they are needed.

        `kinds` keeps one kind or several, each a `Kind` or its name.
        """
        wanted = _kinds(kinds)
        events = self._open().events(self.session(session).number, first, last)
        return (event for event in events if event.kind in wanted)

    def ledger(self, session: Ref, *, at: int | None = None) -> Ledger:
        """What it owes, proved and claimed, after step `at` or after its last step."""
        from sessions.ledger.load import load_ledger

        found = self.session(session)
        if at is not None and not 1 <= at <= found.steps:
            raise found.no_such_step(at)
        return load_ledger(self._open(), found, at)

    def search(self, query: str, *, limit: int = 20) -> SearchResults:
        """The sessions that match, best first. The query is that of `sessions search`."""
        _check_limit(limit)
        store = self._open()
        if "has:" in query.lower():  # That filter needs every session's ledger.
            refresh_in_background(_ignore_progress)
        if self._searcher is None:
            self._searcher = Searcher(store)
        results = self._searcher.search(query, limit=limit)
        hits = []
        for hit in results.hits:
            session = store.session(hit.session)
            if session:
                hits.append(SearchHit(session, hit.step, hit.snippet, spans=list(hit.spans)))
        return SearchResults(
            hits=hits,
            total=results.total,
            corrections=results.corrections,
            notes=list(results.notes),
        )

    def _open(self) -> History:
        if self._is_closed:
            raise ValueError("The history is closed.")
        return self._store


def _ignore_progress(stage: str, done: int, total: int) -> None:
    pass


def _check_limit(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise ValueError("limit must be at least 1.")


def _kinds(names: str | Iterable[str] | None) -> set[Kind]:
    if names is None:
        return set(Kind)
    if isinstance(names, str):
        return {Kind(names)}
    return {Kind(name) for name in names}


def _seconds(when: datetime | float | str) -> float:
    if isinstance(when, datetime):
        return when.timestamp()
    if not isinstance(when, str):
        return when
    span = period(when.lower())
    if span is None:
        raise ValueError(f"{when!r} is no time. Try today, 3d, 2w or 2026-12-01.")
    return span[0]
