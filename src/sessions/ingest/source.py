"""Reads one source from its cursor to its end, into the history.

Any number of processes may do so at once: a batch is stored only if the cursor is still the one
that it was read from.
"""

from collections.abc import Iterator
from itertools import islice

import apsw

from sessions import debug
from sessions.errors import SessionsError
from sessions.indexers import registry
from sessions.indexers.base.reader import without_sessions
from sessions.indexers.base.scan import Source
from sessions.ingest import rivals
from sessions.ingest.pending import Pending
from sessions.ingest.stamps import stamp_of
from sessions.model.batch import Batch, Update
from sessions.projects import is_excluded
from sessions.settings import Settings
from sessions.store import tombstones, writer
from sessions.store.history import History
from sessions.store.sanitize import screen

_SMALL_BYTES = 2 << 20


class OvertakenError(Exception):
    """Another process stored this part of the log first."""


def ingest(history: History, settings: Settings, sources: list[Pending]) -> None:
    """Read the sources. A commit costs more than a small log does, so small ones share one."""
    ready = []
    for source in sources:
        reading = _Reading(history, settings, source)
        if reading.read_ahead():
            ready.append(reading)
        else:
            _complete(reading)
    if ready:
        with history.database:
            for reading in ready:
                _complete(reading)


def _complete(reading: "_Reading") -> None:
    """A source that cannot be read is noted for `doctor`, and costs only itself."""
    while True:
        try:
            reading.run()
        except OvertakenError:
            reading = _Reading(reading.history, reading.settings, reading.pending)
            continue
        except rivals.WholeLogNeededError:
            reading = _Reading(reading.history, reading.settings, reading.pending, from_start=True)
            continue
        except Exception as error:
            if reading.storing:
                raise
            debug.log_error()
            # Its agent may delete the log before it changes again, so the next run retries.
            if _may_pass(error):
                reading.stamp = ""
                reading.size = reading.last_size
            known = isinstance(error, SessionsError | OSError | apsw.Error)
            reading.finish(str(error) if known else f"{type(error).__name__}: {error}")
        return


def _may_pass(error: Exception) -> bool:
    lasting = isinstance(error, PermissionError | IsADirectoryError | FileNotFoundError)
    return (
        isinstance(error, OSError | ImportError | MemoryError | apsw.BusyError | apsw.LockedError)
        and not lasting
    )


class _Reading:
    def __init__(
        self, history: History, settings: Settings, pending: Pending, from_start: bool = False
    ) -> None:
        self.from_start = from_start
        self.history = history
        self.database = history.database
        self.pending = pending
        self.settings = settings
        self.stamp, self.size, self.modified = stamp_of(pending.files)
        [(self.last_stamp, self.last_size, self.version, self.cursor)] = self.database.rows(
            """SELECT stamp, size, version, cursor FROM sources LEFT JOIN cursors ON source = number
            WHERE number = ?""",
            pending.number,
        )
        self.storing = False
        self._ahead: list[Batch] | None = None

    def read_ahead(self) -> bool:
        """Whether all of it now waits in memory."""
        if self.size < _SMALL_BYTES and self.stamp != self.last_stamp:
            with debug.suppress(Exception):  # `run` meets it again.
                batches = list(islice(self._batches(), 2))
                self._ahead = batches if len(batches) < 2 else None
        return self._ahead is not None

    def run(self) -> None:
        if self.stamp == self.last_stamp:
            return
        version = registry.agent(self.pending.agent).version
        reread = version != self.version
        for batch in self._ahead or self._batches():
            self.storing = True
            with self.database:
                self._store(batch, version, reread)
            self.storing = False
        self.finish()

    def _batches(self) -> Iterator[Batch]:
        agent = registry.agent(self.pending.agent)
        (path, *companions) = self.pending.files
        cursor = self.cursor if agent.version == self.version and not self.from_start else None
        return self._whole_rereads(
            map(screen, agent.read(Source(self.pending.key, path, tuple(companions)), cursor))
        )

    def finish(self, failure: str = "") -> None:
        self.storing = True
        self.database.execute(
            "UPDATE sources SET stamp = ?, size = ?, failure = ? WHERE number = ?",
            (self.stamp, self.size, failure.encode(errors="replace").decode(), self.pending.number),
        )

    def _whole_rereads(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """Join the batches of a held session that is read anew, since it is merged all at once."""
        held: Batch | None = None
        for batch in batches:
            if held:
                _join(held, batch)
            elif any(update.anew and self._holds(update) for update in batch.updates):
                held = batch
            else:
                yield batch
        if held:
            yield held

    def _holds(self, update: Update) -> bool:
        sql = "SELECT steps FROM sessions WHERE id = ? AND agent = ?"
        return bool(self.database.value(sql, update.info.id, self.pending.agent))

    def _store(self, batch: Batch, version: int, reread: bool) -> None:
        database = self.database
        source = self.pending.number
        if database.value("SELECT cursor FROM cursors WHERE source = ?", source) != self.cursor:
            raise OvertakenError
        claimant = rivals.Claimant(self.pending.agent, source, self.size, self.from_start)
        unwanted = set()
        for update in batch.updates:
            logged_id = update.info.id
            admitted = rivals.admit(self.history, claimant, update)
            if not self._wanted(update):
                unwanted.add(logged_id)
                continue
            if not admitted:
                continue
            update.info.path = (
                update.info.path or self.pending.files[0].encode(errors="replace").decode()
            )
            writer.store(
                self.history,
                self.pending.agent,
                source,
                update,
                modified=self.modified,
                new_reader=reread,
            )
        if batch.restarted:
            database.execute("DELETE FROM problems WHERE source = ?", (source,))
        database.executemany(
            """INSERT INTO problems VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET count = count + excluded.count""",
            [
                (source, description, problem.count, problem.line)
                for description, problem in batch.problems.items()
            ],
        )
        database.execute("UPDATE sources SET version = ? WHERE number = ?", (version, source))
        database.execute(
            "UPDATE sessions SET archived = 0 WHERE source = ? AND archived", (source,)
        )
        # A cursor holds open calls, so none is kept for an unwanted session.
        if not unwanted or len(unwanted) < len(batch.updates):
            self.cursor = without_sessions(batch.cursor, unwanted) if unwanted else batch.cursor
            database.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (source, self.cursor))

    def _wanted(self, update: Update) -> bool:
        info = update.info
        ids = [info.id, info.parent] if info.relation == "subagent" else [info.id]
        if any(tombstones.has(self.database, self.pending.agent, name) for name in ids):
            return False
        return not self.settings.exclude or not self._is_excluded(update, ids)

    def _is_excluded(self, update: Update, ids: list[str]) -> bool:
        """`ids` has a subagent's parent too, to which it reports what it read."""
        from sessions.ingest.excluded_work import enters_excluded

        if is_excluded(update.info.cwd, self.settings.exclude):
            return True
        if enters_excluded(update.changes, update.info.cwd, self.settings.exclude):
            for name in ids:
                tombstones.add(self.database, tombstones.EXCLUDED, name)
        return any(tombstones.has(self.database, tombstones.EXCLUDED, name) for name in ids)


def _join(held: Batch, batch: Batch) -> None:
    updates = {update.info.id: update for update in held.updates}
    for update in batch.updates:
        if earlier := updates.get(update.info.id):
            earlier.info = update.info
            earlier.changes += update.changes
            earlier.calls += update.calls
            earlier.quotas += update.quotas
        else:
            held.updates.append(update)
    for description, problem in batch.problems.items():
        if held.problems.setdefault(description, problem) is not problem:
            held.problems[description].count += problem.count
    held.cursor = batch.cursor
