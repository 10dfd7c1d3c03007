"""Runs programs in scratch homes, and times them."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

SESSIONS = str(Path(sys.executable).with_name("sessions"))


class Run(NamedTuple):
    seconds: float
    megabytes: float  # Of memory, in the largest process.
    output: str
    status: int


class Home:
    """One program's own home, with links to the logs that all share."""

    def __init__(self, folder: Path, logs: Path, **variables: str) -> None:
        folder.mkdir()
        for log in logs.iterdir():
            (folder / log.name).symlink_to(log)
        self.folder = folder
        self.env = {
            "HOME": str(folder),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }
        self.env |= variables

    def run(
        self,
        *argv: str,
        stdin: str = "",
        folder: Path | None = None,
        on_line: Callable[[str], object] | None = None,
        **variables: str,
    ) -> Run:
        """The output is kept unless `on_line` takes it."""
        started = time.perf_counter()
        lines = []
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            argv,
            cwd=folder or self.folder,
            env=self.env | variables,
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert process.stdin
        assert process.stdout
        with process.stdin, process.stdout:
            process.stdin.write(stdin)
            process.stdin.close()
            for line in process.stdout:
                if on_line:
                    on_line(line)
                else:
                    lines.append(line)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        return Run(seconds, usage.ru_maxrss / 1024, "".join(lines), process.returncode)

    def megabytes(self) -> float:
        """On disk, less the logs."""
        walked = os.walk(self.folder)
        return (
            sum(
                os.lstat(os.path.join(parent, name)).st_size
                for parent, _, names in walked
                for name in names
            )
            / 1e6
        )


def warm(path: Path) -> None:
    """Read a file, so that it is in the page cache."""
    with path.open("rb") as file:
        while file.read(1 << 20):
            pass


def median(runs: Iterable[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def p95(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20)[-1]


def shown(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
