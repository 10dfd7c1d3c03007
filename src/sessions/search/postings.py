"""Lists the documents that hold a word, without ever handing Python a very long list."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sessions.search.layout import ASKED, ROLE_SHIFT, SESSION_SHIFT, STEP_SHIFT
from sessions.store.database import Database

_MANY = 4000
_MANY_WHEN_QUICK = 1000
_ENOUGH_ASKED = 150  # So many titles and prompts fill a page, and nothing else would outrank them.


class Found(NamedTuple):
    documents: set[int]
    common: bool = False  # There were too many, and these are only some.


def phrase(words: Sequence[str], prefix: bool = False) -> str:
    """The words as an FTS5 phrase. They hold no punctuation, so none of this can be syntax."""
    quoted = '"' + " ".join(words) + '"'
    return quoted + "*" if prefix else quoted


class Postings:
    """Of a common word it lists each session's best document, or if `quick`, just the first few."""

    def __init__(
        self,
        index: Database,
        tiers: Sequence[str],
        roles: frozenset[int] | None = None,
        quick: bool = False,
    ) -> None:
        self.index = index
        self.tiers = tuple(tiers)
        self.roles = roles
        self.quick = quick

    def find(self, expression: str, tiers: Sequence[str]) -> Found:
        if self.quick:
            return self._first_few(expression, tiers)
        documents: set[int] = set()
        common = False
        for tier in tiers:
            listed = self.listed(tier, expression, _MANY)
            if len(listed) == _MANY:
                listed = self._best_of_each_session(tier, expression)
                common = True
            documents.update(listed)
        return Found(documents, common)

    def listed(self, tier: str, expression: str, limit: int = -1) -> list[int]:
        rows = f"SELECT rowid AS id FROM {self._matching(tier)} LIMIT {limit}"
        return self._ids(rows, expression)

    def written(self, words: Collection[str], tiers: Sequence[str]) -> list[str]:
        """The words, among these, that are anywhere in the index."""
        if not words:
            return []
        anywhere = " OR ".join(
            f"""EXISTS (SELECT 1 FROM {tier} WHERE {tier} MATCH '"' || value || '"')"""
            for tier in tiers
        )
        sql = f"SELECT value FROM json_each(?) WHERE {anywhere}"
        return [word for (word,) in self.index.rows(sql, json.dumps(sorted(words)))]

    def _first_few(self, expression: str, tiers: Sequence[str]) -> Found:
        documents = set(self.listed(ASKED, expression, _MANY_WHEN_QUICK))
        if len(documents) >= _ENOUGH_ASKED:
            return Found(documents, common=True)
        for tier in tiers:
            listed = self.listed(tier, expression, _MANY_WHEN_QUICK)
            documents.update(listed)
            if len(listed) == _MANY_WHEN_QUICK:
                return Found(documents, common=True)
        return Found(documents)

    def _best_of_each_session(self, tier: str, expression: str) -> list[int]:
        """An id's lowest byte is smallest for the role that weighs most."""
        rows = f"""SELECT rowid AS id, min(rowid % {1 << STEP_SHIFT})
            FROM {self._matching(tier)} GROUP BY rowid >> {SESSION_SHIFT}"""
        return self._ids(rows, expression)

    def _matching(self, tier: str) -> str:
        clause = f"{tier} WHERE {tier} MATCH ?"
        if self.roles is None:
            return clause
        wanted = ", ".join(map(str, self.roles))
        return f"{clause} AND (rowid >> {ROLE_SHIFT} & 15) IN ({wanted})"

    def _ids(self, rows: str, expression: str) -> list[int]:
        """The ids that match, fetched as one JSON array, which is several times as fast as rows."""
        packed = self.index.value(f"SELECT json_group_array(id) FROM ({rows})", expression)
        ids: list[int] = json.loads(packed)
        return ids
