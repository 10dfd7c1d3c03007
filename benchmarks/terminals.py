"""Runs programs in a terminal, for their first frame and for what they cost while idle."""

import os
import pty
import select
import statistics
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import SESSIONS, Home, row, shown

REPEATS = 5
LOADING_SECONDS = 3
SETTLING_SECONDS = 8
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("now-ready")
Empty().run()
"""


def time_first_frame(home: Home, title: str) -> None:
    """`title` is that of a session on the first screen."""
    ours = _seconds_to_draw(home, [SESSIONS], title)
    empty = _seconds_to_draw(home, [sys.executable, "-c", EMPTY_APP], "now-ready")
    row("First frame; an empty Textual app", f"{shown(ours)}; {shown(empty)}")


def measure_memory(home: Home, title: str) -> None:
    with _drawn(home, [SESSIONS], title) as (pid, terminal):
        _drain(terminal, LOADING_SECONDS)
        status = Path(f"/proc/{pid}/status").read_text()
    kilobytes = int(status.partition("VmHWM:")[2].split()[0])
    row("Memory of the open app", f"{kilobytes / 1024:.0f} MB")


def time_idling(home: Home, title: str, seconds: float) -> None:
    app = _idle_share(home, [SESSIONS], title, seconds)
    watch = _idle_share(home, [SESSIONS, "watch", "--all"], "Watching", seconds)
    row("Idle app; idle `watch`, as a share of a core", f"{app:.2%}; {watch:.2%}")


def _seconds_to_draw(home: Home, argv: list[str], sign: str) -> float:
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        with _drawn(home, argv, sign):
            seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def _idle_share(home: Home, argv: list[str], sign: str, seconds: float) -> float:
    with _drawn(home, argv, sign) as (pid, terminal):
        _drain(terminal, SETTLING_SECONDS)
        before = _cpu_seconds(pid)
        _drain(terminal, seconds)
        return (_cpu_seconds(pid) - before) / seconds


@contextmanager
def _drawn(home: Home, argv: list[str], sign: str) -> Iterator[tuple[int, int]]:
    """The program's process id and its terminal, once it has drawn `sign`."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 140))
    process = subprocess.Popen(
        argv, cwd=home.folder, env=home.env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    try:
        drawn = b""
        while sign.encode() not in drawn:
            drawn += os.read(ours, 1 << 16)
        yield process.pid, ours
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def _drain(terminal: int, seconds: float) -> None:
    end = time.monotonic() + seconds
    while select.select([terminal], [], [], max(end - time.monotonic(), 0))[0]:
        os.read(terminal, 1 << 16)


def _cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
