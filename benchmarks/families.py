"""How fast each format is read: python -m benchmarks.families [--sessions N]

Every format gets the same seeded sessions, so acts a second compares the readers and megabytes a
second does not.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import apsw

from benchmarks.story import acts
from benchmarks.wording import Wording
from sessions import settings
from sessions.indexers import registry
from sessions.ingest.discover import Environment, look
from sessions.ingest.pending import survey
from sessions.ingest.workers import read_sources
from sessions.store.history import History
from sessions.testing.disk import Disk
from sessions.testing.fixture import Fixture
from sessions.testing.story import Act
from tests.indexers.fixtures import fixtures

ACTS_PER_SESSION = 400
ROUNDS = 5
HEADINGS = (
    "Format",
    "MB",
    "Read, MB/s",
    "Read, acts/s",
    "Read and stored, acts/s",
    "One more turn, ms",
)


def measure(fixture: type[Fixture], stories: list[list[Act]], home: Path) -> tuple[str, ...]:
    project = home / "project"
    project.mkdir()
    os.chdir(project)
    with Disk(home) as disk:
        latest = [
            fixture(disk, str(project), number).play(story)
            for number, story in enumerate(stories, 1)
        ][-1]
        disk.land()
        for journal in home.rglob("*-wal"):
            with closing(apsw.Connection(str(journal).removesuffix("-wal"))) as database:
                database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        megabytes = sum(path.stat().st_size for path in home.rglob("*") if path.is_file()) / 1e6
        count = sum(fixture.can(act.kind) for story in stories for act in story)
        reading = min(timed(lambda: read_only(fixture.agent, project)) for _ in range(ROUNDS))
        history = History()
        storing = timed(lambda: update(history, fixture.agent))
        turns = []
        for _ in range(ROUNDS):
            latest.play([Act("prompt", "Go on."), Act("reply", "Done.")])
            disk.land()
            turns.append(timed(lambda: update(history, fixture.agent)))
        history.database.close()
    rates = (
        megabytes / reading,
        round(count / reading, -3),
        round(count / storing, -2),
        min(turns) * 1000,
    )
    return (fixture.format, f"{megabytes:.0f}", *(f"{rate:,.0f}" for rate in rates))


def read_only(name: str, project: Path) -> None:
    for source in look(name, settings.load(), Environment(), [str(project)]).sources.values():
        for batch in registry.agent(name).read(source, None):
            assert not batch.problems, batch.problems


def update(history: History, name: str) -> None:
    config = settings.load()
    # One by one, so that no other process takes part.
    for pending in survey(history.database, config, [name]):
        read_sources(history.database, config, [pending])


def timed(work: Callable[[], None]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=20)
    story = acts(Wording(1))
    stories = [
        [Act("prompt", "Begin."), *islice(story, ACTS_PER_SESSION - 1)]
        for _ in range(parser.parse_args().sessions)
    ]
    by_format = {
        fixture.format: fixture
        for fixture in sorted(fixtures(), key=lambda fixture_class: -len(fixture_class.__mro__))
    }
    print(f"| {' | '.join(HEADINGS)} |\n|---{'|---:' * (len(HEADINGS) - 1)}|")
    for _, fixture in sorted(by_format.items()):
        with (
            tempfile.TemporaryDirectory() as home,
            patch.dict(os.environ, HOME=home, USERPROFILE=home, clear=True),
        ):
            print(f"| {' | '.join(measure(fixture, stories, Path(home)))} |", flush=True)
            os.chdir(os.path.dirname(home))


if __name__ == "__main__":
    main()
