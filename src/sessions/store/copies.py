"""Finds sessions that repeat another's model calls with no mark of being a copy, and links them.

An agent that sends a session to the background, or continues it in a new file, writes every row
again under a new id. Either log may be read first, so this is settled here and not in an indexer.
"""

import json
import math
from typing import NamedTuple

from sessions.model.batch import Amend
from sessions.store import blocks, usage_writer
from sessions.store.database import Database
from sessions.store.history import History

# Some proxies give every response one id, so the size of the request must agree too.
_SAME_CALL = """
    other.is_unique AND other.key = own.key AND other.session != own.session
    AND other.input = own.input AND other.cache_read = own.cache_read
"""
_HELD_BY = f"EXISTS (SELECT 1 FROM model_calls AS other WHERE other.session = ?2 AND {_SAME_CALL})"


class _Side(NamedTuple):
    """One of two sessions that share calls."""

    number: int
    id: str
    parent: str
    relation: str
    first_call: float
    first_own_call: float  # The first that the other lacks.
    steps: int


def settle(history: History, number: int, keys: list[int]) -> dict[int, list[Amend]]:
    """Give each call in `keys` to one session. Returns the changes to the events of each copy."""
    database = history.database
    amendments: dict[int, list[Amend]] = {}
    for other in _sharing(database, number, keys):
        original, copy = _in_order(_side(database, number, other), _side(database, other, number))
        database.execute(
            f"UPDATE model_calls AS own SET inherited = 1 WHERE session = ?1 AND {_HELD_BY}",
            (copy.number, original.number),
        )
        usage_writer.update_totals(database, copy.number)
        repeated = _repeated_events(history, copy.number, original.number)
        if not repeated:
            continue
        amendments.setdefault(copy.number, []).extend(
            Amend(key, {"inherited": True}) for key in repeated
        )
        if copy.relation != "subagent" and original.relation != "subagent":
            database.execute(
                "UPDATE sessions SET parent = ?, relation = 'fork' WHERE number = ?",
                (original.id, copy.number),
            )
    return amendments


def _sharing(database: Database, number: int, keys: list[int]) -> list[int]:
    """The other sessions that count one of these calls as their own, the nearest relative last."""
    if not keys:
        return []
    rows = database.rows(
        f"""SELECT other.session FROM json_each(?2) AS wanted
        CROSS JOIN model_calls AS other ON other.key = wanted.value
        CROSS JOIN model_calls AS own ON own.session = ?1 AND {_SAME_CALL}
        WHERE other.session != ?1 AND NOT own.inherited AND NOT other.inherited
        GROUP BY other.session ORDER BY max(own.time)""",
        number,
        json.dumps(keys),
    )
    return [other for (other,) in rows]


def _side(database: Database, number: int, other: int) -> _Side:
    [row] = database.rows(
        f"""SELECT number, id, parent, relation,
        coalesce((SELECT min(time) FROM model_calls WHERE session = ?1), 0),
        coalesce(
            (SELECT min(time) FROM model_calls AS own WHERE session = ?1 AND NOT {_HELD_BY}), ?3
        ),
        steps FROM sessions WHERE number = ?1""",
        number,
        other,
        -math.inf,
    )
    return _Side(*row)


def _in_order(one: _Side, other: _Side) -> list[_Side]:
    """The original, then the copy. Failing a link, the copy began later, or went on later."""

    def signs_of_a_copy(side: _Side) -> tuple[float, ...]:
        return (
            side.parent in (one.id, other.id),
            side.relation == "subagent",
            side.first_call,
            side.first_own_call,
            side.steps,
            side.number,
        )

    return sorted((one, other), key=signs_of_a_copy)


def _repeated_events(history: History, copy: int, original: int) -> list[str]:
    """The keys of the copy's events that the original has too, and that are not yet marked."""
    originals = blocks.digest_set(history.column(original, "keys"))
    return [
        event.key
        for event in history.events(copy)
        if not event.inherited and blocks.key_digest(event.key) in originals
    ]
