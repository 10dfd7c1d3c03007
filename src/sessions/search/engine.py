"""Answers a query with sessions, best first."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import apsw

from sessions.search import layout, ranking
from sessions.search.filters import Selector, completions
from sessions.search.layout import NOISE, OUTPUT, TALK
from sessions.search.matching import Match, Matcher
from sessions.search.query import Term, parse
from sessions.search.ranking import Candidate, Standing
from sessions.search.refresh import refresh
from sessions.search.snippets import Finder, Span
from sessions.store import listing
from sessions.store.database import Database
from sessions.store.revisions import block_at, latest_revision

if TYPE_CHECKING:
    from sessions.store.history import History

_RESCORED = 12  # How many of the best sessions are judged again by their text.
_CLOSENESS = 0.6
_CACHED_TERMS = 32

Projects = str | frozenset[str] | None  # One project, the folders of one, or all.


class Hit(NamedTuple):
    session: int
    step: int
    snippet: str
    spans: list[Span]  # The matched words in the snippet.


class Results(NamedTuple):
    hits: list[Hit]
    corrections: dict[str, str]  # What was typed, and the other spelling that was searched for.
    partial: bool  # The index is behind the history.
    total: int = 0  # Sessions that match, whatever the limit.
    notes: tuple[str, ...] = ()
    finder: Finder | None = None  # Finds the same words in any other text.
    matched: Collection[int] = ()  # The sessions that match, of whichever agent.


class Searcher:
    """For one thread. It remembers recent terms, so that a keystroke costs only the word being typed."""

    def __init__(self, history: History | Database) -> None:
        self._history = history if isinstance(history, Database) else history.database
        self._index = layout.open_index(self._history)
        self._watermarks: dict[str, int] = {}
        self._recent: dict[object, list[Match]] = {}
        self._standings: dict[int, Standing] = {}
        self._knows_all = False

    def search(
        self, text: str, *, limit: int = 20, project: Projects = None, agent: str | None = None
    ) -> Results:
        try:
            return self._search(text, limit, project, agent)
        except apsw.CorruptError:
            refresh(self._history, wait=True, rebuild=True)
            self._index = layout.open_index(self._history)
            self._recent = {}
            return self._search(text, limit, project, agent)

    def _search(self, text: str, limit: int, project: Projects, agent: str | None) -> Results:
        query = parse(text)
        partial = self._sync()
        selector = Selector(self._history, self._index)
        allowed = selector.sessions(query.filters)
        roles = selector.roles(query.filters)
        tiers = (TALK, NOISE) if roles is None or OUTPUT in roles else (TALK,)
        matcher = Matcher(self._index, tiers, roles)
        barred = set().union(*(matcher.exactly(term).sessions for term in query.excluded))
        if project or barred or not query.terms:
            allowed = self._weights(allowed, project).keys() - barred
        if not query.terms:
            return self._newest(allowed or set(), agent, limit, partial, selector.notes)

        matches = [
            match for term in query.terms for match in self._match(matcher, term, (tiers, roles))
        ]
        for term in query.terms:
            if term.quoted:  # A phrase in quotes is never the one that may be missing.
                required = self._match(matcher, term, (tiers, roles))[0].sessions
                allowed = required if allowed is None else allowed & required
        found = ranking.sessions_matching(matches, allowed)
        weights = self._weights(found, agent=agent)
        candidates = ranking.rank(matches, weights, max(limit, _RESCORED))
        finder = Finder(matches, ranking.importance(matches))
        hits = self._hits(candidates, finder, limit, rescore=len(matches) > 1)
        if hits and (
            absent := [match.typed for match in matches if hits[0].session not in match.sessions]
        ):
            selector.notes.append(f"No session has every word. The first lacks: {' '.join(absent)}")
        corrections = {match.typed: match.meant for match in matches if match.meant and hits}
        return Results(
            hits, corrections, partial, len(weights), tuple(selector.notes), finder, found
        )

    def completions(self, text: str) -> list[str]:
        return completions(self._history, text)

    def _sync(self) -> bool:
        watermarks = layout.watermarks(self._index)
        latest = latest_revision(self._history)
        if min(watermarks.values()) < latest:  # Another process may have replaced the file.
            self._index = layout.open_index(self._history)
            watermarks = layout.watermarks(self._index)
        if watermarks != self._watermarks:
            self._watermarks = watermarks
            self._recent = {}
            self._standings = {}
            self._knows_all = False
        return min(watermarks.values()) < latest

    def _match(self, matcher: Matcher, term: Term, scope: object) -> list[Match]:
        matches = self._recent.pop((term, scope), None) or matcher.match(term)
        self._recent[term, scope] = matches
        if len(self._recent) > _CACHED_TERMS:
            del self._recent[next(iter(self._recent))]
        return matches

    def _weights(
        self, among: set[int] | None, project: Projects = None, agent: str | None = None
    ) -> dict[int, float]:
        """Those of the listed sessions, or of `among`, that are of this project and agent."""
        folders = {project} if isinstance(project, str) else project
        known = self._standings
        missing = None if among is None else list(among - known.keys())
        if not self._knows_all and missing != []:
            columns = ("number", "agent", "project", "relation", "headless", "updated")
            rows = listing.fields(self._history, columns, missing)
            known |= {row[0]: ranking.standing(*row[1:]) for row in rows}
            self._knows_all = missing is None
        return {
            session: each.weight
            for session in (known if among is None else among)
            if (each := known.get(session))
            and (folders is None or each.project in folders)
            and agent in (None, each.agent)
        }

    def _newest(
        self, sessions: set[int], agent: str | None, limit: int, partial: bool, notes: list[str]
    ) -> Results:
        numbers = listing.newest(self._history, sessions, agent)
        return Results(
            [Hit(number, 1, "", []) for number in numbers[:limit]],
            {},
            partial,
            len(numbers),
            tuple(notes),
            None,
            sessions,
        )

    def _hits(
        self, candidates: list[Candidate], finder: Finder, limit: int, rescore: bool
    ) -> list[Hit]:
        rescored = _RESCORED if rescore else 0
        scored = []
        for place, candidate in enumerate(candidates[: max(limit, rescored)]):
            documents = candidate.documents if place < rescored else candidate.documents[:1]
            closeness, step, text, start = max(
                self._passage(document, finder) for document in documents
            )
            bonus = _CLOSENESS * closeness * candidate.standing if place < rescored else 0
            scored.append(
                (
                    candidate.score + bonus,
                    Hit(candidate.session, max(step, 1), *finder.cut(text, start)),
                )
            )
        return [hit for _, hit in sorted(scored, key=lambda each: -each[0])[:limit]]

    def _passage(self, document: int, finder: Finder) -> tuple[float, int, str, int]:
        """The best passage of a document: its score, its step, that step's text, and where in it."""
        step = layout.step_of(document)
        if layout.role_of(document) == OUTPUT:
            texts = self._noise(document >> layout.SESSION_SHIFT, step)
        else:
            texts = {step: self._index.value("SELECT text FROM texts WHERE id = ?", document) or ""}
        passages = {each: finder.best(text) for each, text in texts.items() if text or each == step}
        step = max(passages, key=lambda each: passages[each].score)
        return (
            passages[step].score * ranking.WEIGHTS[document & 255],
            step,
            texts[step],
            passages[step].start,
        )

    def _noise(self, session: int, first: int) -> dict[int, str]:
        from sessions.search.block_text import glance
        from sessions.search.documents import noise

        packed = block_at(self._history, session, first)
        return dict(enumerate(map(noise, glance(packed)) if packed else [""], first))
