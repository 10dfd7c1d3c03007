"""Brings the history, and then the index, up to the logs."""

from collections.abc import Callable

from sessions import settings
from sessions.ingest import workers
from sessions.ingest.pending import Pending, survey
from sessions.search import layout
from sessions.search.layout import NOISE, TALK
from sessions.store.database import Database, discard_derived, mending
from sessions.store.revisions import has_blocks_after, latest_revision

READING = "Reading logs"
TALK_STAGE = "Indexing conversations"
NOISE_STAGE = "Indexing tool output"
_SMALL_BLOCKS = 100

Staged = Callable[[str, int, int], object]  # The stage, work done, and work in all.


def refresh(
    history: Database, progress: Staged | None = None, *, wait: bool = False, rebuild: bool = False
) -> bool:
    """False if another process is working through a backlog, so that results may lag. `wait` waits for it."""
    return mending(layout.FILE, lambda: _refresh(history, progress or _quiet, wait, rebuild))


def _refresh(history: Database, progress: Staged, wait: bool, rebuild: bool) -> bool:
    config = settings.load()
    pending = survey(history, config)
    index = layout.open_index(history)
    with workers.turn(
        rebuild or is_behind(history, index) or workers.is_backlog(pending), wait
    ) as ours:
        if ours:
            if rebuild:
                index.close()
                discard_derived(layout.FILE)
                index = layout.open_index(history)
            _read(history, index, config, pending, progress)
            _index(history, index, TALK, TALK_STAGE, progress)
            _index(history, index, NOISE, NOISE_STAGE, progress)
    return ours


def _read(
    history: Database,
    index: Database,
    config: settings.Settings,
    pending: list[Pending],
    progress: Staged,
) -> None:
    def meanwhile(done: int, total: int) -> None:
        from sessions.search.indexing import prepare, write

        if parcel := prepare(history, TALK, layout.watermarks(index)[TALK]):
            write(index, TALK, parcel)
        progress(READING, done, total)

    workers.read_sources(history, config, pending, meanwhile)


def _index(history: Database, index: Database, tier: str, stage: str, progress: Staged) -> None:
    start = layout.watermarks(index)[tier]
    latest = latest_revision(history)
    if start < latest:
        from sessions.search.indexing import catch_up

        catch_up(
            history,
            index,
            tier,
            lambda reached: progress(stage, min(reached, latest) - start, latest - start),
        )


def is_behind(history: Database, index: Database) -> bool:
    """Whether the index has more to catch up on than a moment's work."""
    return has_blocks_after(history, min(layout.watermarks(index).values()), _SMALL_BLOCKS)


def _quiet(stage: str, done: int, total: int) -> None:
    pass
