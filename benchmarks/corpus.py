"""Writes a seeded history into a folder that serves as a home.

python -m benchmarks.corpus FOLDER --megabytes 1000
"""

import argparse
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from benchmarks.formats import ClaudeLog, CodexLog, Log, Record
from benchmarks.story import acts
from benchmarks.wording import Wording
from sessions.testing.story import Act

START = 1_767_225_600
MEDIAN_BYTES = 300_000
LARGEST_SHARE = 0.2
LARGEST_BYTES = 200_000_000
CLAUDE_SHARE = 0.6


class Corpus(NamedTuple):
    logs: list[tuple[Log, Path]]  # The largest is first.
    wording: Wording
    bytes: int


def generate(home: Path, megabytes: int, seed: int = 1, tiny: int = 0) -> Corpus:
    """One huge session and a log-normal spread of others, or `tiny` sessions of one turn each."""
    wording = Wording(seed)
    total = megabytes * 1_000_000
    projects = [f"/code/{wording.vocabulary[-number]}" for number in range(1, 30)]
    logs: list[tuple[Log, Path]] = []
    written = 0
    while len(logs) < tiny if tiny else written < total:
        kind = ClaudeLog if not logs or wording.random.random() < CLAUDE_SHARE else CodexLog
        log = kind(
            wording,
            wording.random.choice(projects),
            START + wording.random.uniform(0, 180 * 86_400),
        )
        size = wording.size(MEDIAN_BYTES) if logs else min(total * LARGEST_SHARE, LARGEST_BYTES)
        path = log.path(home)
        written += _write(log, path, 3000 if tiny else size)
        logs.append((log, path))
    return Corpus(logs, wording, written)


def append(log: Log, path: Path, act: Act) -> None:
    with path.open("ab") as file:
        file.write(_lines(log.records(act)))


def _write(log: Log, path: Path, size: float) -> int:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        written = file.write(_lines(log.opening()))
        for act in acts(log.wording):
            written += file.write(_lines(log.records(act)))
            if written >= size:
                break
    os.utime(path, (log.clock, log.clock))
    return written


def _lines(records: Iterable[Record]) -> bytes:
    return msgspec.json.Encoder().encode_lines(list(records))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--tiny", type=int, default=0, metavar="SESSIONS")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    corpus = generate(args.folder, args.megabytes, args.seed, args.tiny)
    print(
        f"{len(corpus.logs):,} sessions, {corpus.bytes / 1e6:,.0f} MB; "
        f"the largest is {corpus.logs[0][0].id}"
    )
