"""Times sessions beside fast-resume and agentsview, in one run.

python -m benchmarks.peers --megabytes 1000 [--against OTHER/bin/sessions]

Put `fr` and `agentsview` on PATH; one that is missing is left out. Each program gets a scratch
home. Run it with no network but loopback, as docs/performance.md shows.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.corpus import Corpus
from benchmarks.measuring import SESSIONS, Home, Run, median, row, shown, warm
from sessions.search.refresh import READING, TALK_STAGE
from sessions.testing.story import Act

SEARCH_COMMANDS = {"sessions": ["search"], "fr": [], "agentsview": ["session", "search"]}
QUERIES = 15
APPENDS = 5
PATIENCE_SECONDS = 60

Figures = dict[str, str]


class Entrant(NamedTuple):
    program: str
    home: Home

    @property
    def name(self) -> str:
        return os.path.basename(self.program)

    def run(self, *words: str) -> Run:
        return self.home.run(self.program, *words)

    def search(self, *words: str, folder: Path | None = None) -> Run:
        command = [self.program, *SEARCH_COMMANDS[self.name], "--json", "--limit", "20"]
        return self.home.run(*command, *words, folder=folder)


def index_cold(entrant: Entrant, made: Corpus) -> Figures:
    if entrant.name == "fr":
        run = entrant.search("x")
        figures = {"Conversation searchable": shown(run.seconds)}
    elif entrant.name == "agentsview":
        run = entrant.home.run(entrant.program, "sync", AGENTSVIEW_NO_DAEMON="1")
        figures = {"Conversation searchable": shown(run.seconds), "Full index": shown(run.seconds)}
    else:
        figures = index_without_ledgers(entrant)
        for folder in (".cache", ".local"):
            shutil.rmtree(entrant.home.folder / folder)
        run = entrant.run("index")
        figures["Full index with every ledger"] = shown(run.seconds)
    megabytes = entrant.home.megabytes()
    return figures | {
        "Largest process": f"{run.megabytes:.0f} MB",
        "Disk": f"{megabytes:.0f} MB, {megabytes * 1e6 / made.bytes:.0%} of the logs",
    }


def index_without_ledgers(entrant: Entrant) -> Figures:
    started = time.perf_counter()
    talk_reports = []

    def note(line: str) -> None:
        if line.startswith((READING, TALK_STAGE)):
            talk_reports.append(time.perf_counter() - started)

    argv = (entrant.program, "index", "--no-ledgers", "--progress-lines")
    run = entrant.home.run(*argv, on_line=note)
    return {"Conversation searchable": shown(talk_reports[-1]), "Full index": shown(run.seconds)}


def search_words(entrant: Entrant, made: Corpus) -> Figures:
    vocabulary = made.wording.vocabulary
    rare = vocabulary[len(vocabulary) // 4 :: 97][:QUERIES]
    common = zip(vocabulary[300:], vocabulary[900 : 900 + QUERIES], strict=False)
    folders = [Path(tempfile.mkdtemp(dir=entrant.home.folder.parent)) for _ in rare]
    entrant.search("warm")
    runs = {
        "one rare word": [entrant.search(word) for word in rare],
        "two common words": [entrant.search(" ".join(pair)) for pair in common],
        "a rare word from a new folder": [
            entrant.search(word, folder=folder) for word, folder in zip(rare, folders, strict=True)
        ],
    }
    return {f"Search, {label}": shown(median(found)) for label, found in runs.items()}


def append_and_find(entrant: Entrant, made: Corpus, place: int) -> float:
    """From a new prompt in a log until a search shows it, by each program's quickest way."""
    word = f"zq{entrant.home.folder.name}{place}marker"
    log, path = made.logs[place]
    corpus.append(log, path, Act("prompt", f"Look into {word} please"))
    started = time.perf_counter()
    while time.perf_counter() - started < PATIENCE_SECONDS:
        options = []
        if entrant.name == "agentsview":
            entrant.run("sync")
            options = ["--fts"]
        if log.id in entrant.search(word, *options).output:
            break
    return time.perf_counter() - started


def measure(entrant: Entrant, made: Corpus) -> Figures:
    os.sync()  # So that no program pays for the writes of the one before.
    for _, path in made.logs:
        warm(path)
    try:
        figures = index_cold(entrant, made) | search_words(entrant, made)
        appends = [append_and_find(entrant, made, place) for place in range(1, APPENDS + 1)]
    finally:
        if entrant.name == "agentsview":
            entrant.run("daemon", "stop")
    return figures | {"Append a line, then find it": shown(statistics.median(appends))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--tiny", type=int, default=0, metavar="SESSIONS")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--against", metavar="PROGRAM", help="another install's `sessions`")
    args = parser.parse_args()
    programs = {
        "sessions": SESSIONS,
        "other": args.against and os.path.abspath(args.against),
        "fr": shutil.which("fr"),
        "agentsview": shutil.which("agentsview"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        logs = Path(scratch, "logs")
        made = corpus.generate(logs, args.megabytes, args.seed, args.tiny)
        print(f"{len(made.logs):,} sessions, {made.bytes / 1e6:,.0f} MB\n")
        results = {
            name: measure(Entrant(program, Home(Path(scratch, name), logs)), made)
            for name, program in programs.items()
            if program
        }
    row("Work", *results)
    row(*["---"] * (len(results) + 1))
    for work in results["sessions"]:
        row(work, *(figures.get(work, "") for figures in results.values()))


if __name__ == "__main__":
    main()
