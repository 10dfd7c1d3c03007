"""Writing model calls and allowances to the history. Callers hold the transaction."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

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
_SUMS = """
    SELECT coalesce(sum(input + cache_write + cache_write_1h), 0),
    coalesce(sum(cache_read), 0), coalesce(sum(output), 0)
    FROM model_calls WHERE session = ?1 AND NOT inherited
"""


@lru_cache(maxsize=8192)  # The search for copies asks again for those of a batch.
def call_key(key: str) -> int:
    """The number that a call is stored under."""
    if key == TOTAL:
        return 0
    digest = blake2b(key.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def add_calls(database: Database, session: int, calls: Sequence[ModelCall]) -> None:
    rows = [
        (
            session,
            call_key(call.key),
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
    database.executemany(_UPSERT, rows)
    update_totals(database, session)


def replace_calls(database: Database, session: int, calls: Sequence[ModelCall]) -> None:
    """Store the calls of a session that was read again from a log that has lost nothing."""
    database.execute("DELETE FROM model_calls WHERE session = ?", (session,))
    add_calls(database, session, calls)


def merge_calls(database: Database, session: int, calls: Sequence[ModelCall]) -> None:
    """Store the calls of a session that was read again from a log that has lost some.

    Where we held only a total, what the calls do not account for remains of it.
    """
    [before] = database.rows(_SUMS, session)
    add_calls(database, session, calls)
    if any(call.key == TOTAL for call in calls):
        return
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
