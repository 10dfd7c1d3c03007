"""Times sessions beside fast-resume and agentsview, in one run.

python -m benchmarks.peers --megabytes 1000

Put `fr` and `agentsview` on PATH; one that is missing is left out. Each program gets a scratch
home. Run it with no network but loopback, as docs/performance.md shows.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import corpus
from benchmarks.corpus import Corpus
from benchmarks.measuring import Home, Run, median, row, shown
from sessions.testing.story import Act

SESSIONS = str(Path(sys.executable).with_name("sessions"))
SEARCHES = {
    "sessions": (SESSIONS, "search", "--json", "--limit", "20"),
    "fr": ("fr", "--json", "--limit", "20"),
    "agentsview": ("agentsview", "session", "search", "--json", "--limit", "20"),
}
QUERIES = 15
APPENDS = 5
PATIENCE_SECONDS = 60


def index_cold(name: str, home: Home) -> tuple[Run, float]:
    """The whole run, and how soon all conversation was searchable."""
    if name != "sessions":
        run = (
            home.run(*SEARCHES[name], "x")
            if name == "fr"
            else home.run(name, "sync", AGENTSVIEW_NO_DAEMON="1")
        )
        return run, run.seconds
    started = time.perf_counter()
    talk_done = []

    def note(line: str) -> None:
        if not line.startswith("Indexing tool output"):
            talk_done.append(time.perf_counter() - started)

    run = home.run(SESSIONS, "index", "--no-ledgers", "--progress-lines", on_line=note)
    return run, talk_done[-2:][0]


def append_and_find(name: str, home: Home, made: Corpus, place: int) -> float:
    """From a new prompt in a log until a search shows it, by each program's quickest way."""
    word = f"zq{name}{place}marker"
    corpus.append(*made.logs[place], Act("prompt", f"Look into {word} please"))
    started = time.perf_counter()
    while time.perf_counter() - started < PATIENCE_SECONDS:
        options = []
        if name == "agentsview":
            home.run(name, "sync")
            options = ["--fts"]
        if made.logs[place][0].id in home.run(*SEARCHES[name], word, *options).output:
            break
    return time.perf_counter() - started


def measure(name: str, home: Home, made: Corpus) -> dict[str, str]:
    cold, talk = index_cold(name, home)
    figures = {"Full cold index": shown(cold.seconds), "Conversation searchable": shown(talk)}
    figures |= {"Largest process": f"{cold.megabytes:.0f} MB"}
    if name == "sessions":
        figures["Every ledger"] = shown(home.run(SESSIONS, "index").seconds)
    figures["Disk"] = (
        f"{home.megabytes():.0f} MB, {home.megabytes() * 1e6 / made.bytes:.0%} of the logs"
    )
    vocabulary = made.wording.vocabulary
    rare = vocabulary[len(vocabulary) // 4 :: 97][:QUERIES]
    pairs = [
        f"{one} {other}"
        for one, other in zip(vocabulary[300:], vocabulary[900 : 900 + QUERIES], strict=False)
    ]
    home.run(*SEARCHES[name], "warm")
    for label, queries in (("one rare word", rare), ("two common words", pairs)):
        figures[f"Search, {label}"] = shown(
            median(home.run(*SEARCHES[name], query) for query in queries)
        )
    appends = [append_and_find(name, home, made, place) for place in range(1, APPENDS + 1)]
    figures["Append a line, then find it"] = shown(statistics.median(appends))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--tiny", type=int, default=0, metavar="SESSIONS")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    results = {}
    with tempfile.TemporaryDirectory() as scratch:
        logs = Path(scratch, "logs")
        made = corpus.generate(logs, args.megabytes, args.seed, args.tiny)
        print(f"{len(made.logs):,} sessions, {made.bytes / 1e6:,.0f} MB\n")
        for name in (name for name, (program, *_) in SEARCHES.items() if shutil.which(program)):
            home = Home(Path(scratch, name), logs)
            try:
                results[name] = measure(name, home, made)
            finally:
                if name == "agentsview":
                    home.run(name, "daemon", "stop")
    row("Work", *results)
    row(*["---"] * (len(results) + 1))
    for work in results["sessions"]:
        row(work, *(figures.get(work, "") for figures in results.values()))


if __name__ == "__main__":
    main()
