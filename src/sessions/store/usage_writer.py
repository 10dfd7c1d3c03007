"""Writing model calls and allowances to the history. Callers hold the transaction."""

from collections.abc import Sequence
from hashlib import blake2b
from operator import itemgetter
from typing import Any

from sessions.model.usage import TOTAL, ModelCall, Quota
from sessions.store.database import Database

# A log repeats a call while it streams, with counts that grow.
_UPSERT = """
    INSERT INTO model_calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    model = iif(excluded.model = '', model, excluded.model),
    input = max(input, excluded.input),
    cache_read = max(cache_read, excluded.cache_read),
    cache_write = max(cache_write + cache_write_1h, excluded.cache_write + excluded.cache_write_1h)
        - max(cache_write_1h, excluded.cache_write_1h),
    cache_write_1h = max(cache_write_1h, excluded.cache_write_1h),
    output = max(output, excluded.output)
"""
# Places in a row.
_KEY = 1
_UNIQUE = 9
_INHERITED = 10
_SUMS = """
    SELECT coalesce(sum(input + cache_write + cache_write_1h), 0),
    coalesce(sum(cache_read), 0), coalesce(sum(output), 0)
    FROM model_calls WHERE session = ?1 AND NOT inherited
"""


def _stored_key(key: str) -> int:
    if key == TOTAL:
        return 0
    digest = blake2b(key.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def add_calls(database: Database, session: int, calls: Sequence[ModelCall]) -> list[int]:
    """Returns the keys of those that the session counts and that another may hold too."""
    rows: list[tuple[Any, ...]] = [
        (
            session,
            _stored_key(call.key),
            call.time,
            call.model,
            call.input,
            call.cache_read,
            call.cache_write,
            call.cache_write_1h,
            call.output,
            call.unique,
            call.inherited,
        )
        for call in calls
        if call.output or call.context
    ]
    if any(call.key == TOTAL for call in calls):
        database.execute("DELETE FROM model_calls WHERE session = ? AND key = 0", (session,))
    rows.sort(key=itemgetter(_KEY))  # They go in faster in the order of the index.
    database.executemany(_UPSERT, rows)
    update_totals(database, session)
    return [row[_KEY] for row in rows if row[_UNIQUE] and not row[_INHERITED]]


def replace_calls(database: Database, session: int, calls: Sequence[ModelCall]) -> list[int]:
    """Store the calls of a session that was read again from a log that has lost nothing."""
    database.execute("DELETE FROM model_calls WHERE session = ?", (session,))
    return add_calls(database, session, calls)


def merge_calls(database: Database, session: int, calls: Sequence[ModelCall]) -> list[int]:
    """Store the calls of a session that was read again from a log that has lost some.

    Where we held only a total, what the calls do not account for remains of it.
    """
    [before] = database.rows(_SUMS, session)
    keys = add_calls(database, session, calls)
    if any(call.key == TOTAL for call in calls):
        return keys
    [after] = database.rows(_SUMS, session)
    database.execute(
        """UPDATE model_calls SET input = max(input - ?2, 0), cache_read = max(cache_read - ?3, 0),
        output = max(output - ?4, 0) WHERE session = ?1 AND key = 0""",
        (session, *(new - old for old, new in zip(before, after, strict=True))),
    )
    database.execute(
        "DELETE FROM model_calls WHERE session = ? AND key = 0 AND input + cache_read + output = 0",
        (session,),
    )
    update_totals(database, session)
    return keys


def update_totals(database: Database, session: int) -> None:
    database.execute(
        f"""UPDATE sessions SET (input_tokens, cached_tokens, output_tokens) = ({_SUMS})
        WHERE number = ?1""",
        (session,),
    )


def save_quotas(database: Database, agent: str, quotas: Sequence[Quota]) -> None:
    """Logs are read in any order, so only a later word replaces the one that we hold."""
    database.executemany(
        """INSERT INTO quotas VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
        SET used_percent = excluded.used_percent, resets = excluded.resets, time = excluded.time
        WHERE excluded.time >= time""",
        [
            (agent, quota.window_minutes, quota.used_percent, quota.resets, quota.time)
            for quota in quotas
        ],
    )
