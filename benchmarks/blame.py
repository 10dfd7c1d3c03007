"""Times `sessions blame` as a whole process, on a much edited file beside a large history.

python -m benchmarks.blame [--megabytes 1000] [--edits 100]
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import corpus
from benchmarks.formats import ClaudeLog
from benchmarks.wording import Wording
from sessions.testing.story import Act

PROGRAM = str(Path(sys.executable).with_name("sessions"))
RUNS = 11
SESSIONS = 5
EDITS_PER_COMMIT = 5
FIRST_LINES = 400


class Project:
    def __init__(self, home: Path, logs: Path) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="shop-", dir=home))
        self.home = home
        self.logs = logs
        self.lines = [f"setting_{number} = {number}" for number in range(FIRST_LINES)]
        self.run("git", "init", "--quiet")
        self.save()
        self.commit()

    def run(self, *argv: str) -> str:
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home)}
        return subprocess.check_output(argv, cwd=self.root, env=env, text=True)

    def save(self) -> None:
        (self.root / "cart.py").write_text("\n".join(self.lines) + "\n")

    def commit(self) -> None:
        self.run("git", "add", "-A")
        self.run("git", "-c", "user.name=a", "-c", "user.email=a@b.invalid", "commit", "-m", "Work")

    def fill(self, edits: int) -> None:
        """Share that many edits among a few sessions, and index their logs."""
        first_seed = random.randrange(1, 10_000) * 100
        for session in range(SESSIONS):
            self.work(edits // SESSIONS, first_seed + session)
        self.run(PROGRAM, "index", "--no-ledgers")

    def work(self, edits: int, seed: int) -> None:
        """One session of that many edits."""
        chance = random.Random(seed)
        log = ClaudeLog(Wording(seed), str(self.root), time.time() - 86_400 + seed % 100 * 600)
        path = log.path(self.logs)
        path.parent.mkdir(parents=True, exist_ok=True)
        corpus.append(log, path, Act("prompt", "Change the cart."))
        for edit in range(edits):
            place = chance.randrange(len(self.lines))
            new = [f"value_{seed}_{edit}_{line} = 1" for line in range(3)]
            corpus.append(log, path, Act("edit", "cart.py", "\n".join(new), old=self.lines[place]))
            self.lines[place : place + 1] = new
            self.save()
            if edit % EDITS_PER_COMMIT == EDITS_PER_COMMIT - 1:
                self.commit()
        corpus.append(log, path, Act("command", "pytest", "3 passed in 0.1s"))

    def timed(self, target: str) -> tuple[float, float]:
        """Milliseconds by the clock, and of CPU time."""
        began = time.perf_counter()
        used = _cpu_seconds()
        rows = json.loads(self.run(PROGRAM, "blame", target, "--json"))
        assert any(row["id"] for row in rows)
        return (time.perf_counter() - began) * 1000, (_cpu_seconds() - used) * 1000


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(home: Path, edits: int) -> None:
    project = Project(home, logs=home)
    project.fill(edits)
    line = 1 + next(place for place, text in enumerate(project.lines) if text.startswith("value"))
    for target in ("cart.py", f"cart.py:{line}", "HEAD"):
        first, *runs = [project.timed(target) for _ in range(RUNS + 1)]
        clock, cpu = (statistics.median(times) for times in zip(*runs, strict=True))
        print(f"blame {target}: {clock:.0f} ms, CPU {cpu:.0f} ms; the first run {first[0]:.0f} ms")
    print(f"load {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--edits", type=int, default=100)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        corpus.generate(Path(folder), args.megabytes)
        measure(Path(folder), args.edits)
