"""Whether the process behind a pid or lock file is alive.

Loading psutil takes a fifth of the time that `status` has, so the usual check on Linux reads /proc.
"""

import contextlib
import os
import sys
import time
from typing import TYPE_CHECKING, NamedTuple

from sessions.indexers.base.presence import Sign

if TYPE_CHECKING:
    import psutil

_CLOCK_SLACK_SECONDS = 5
_START_SLACK_SECONDS = 1.5  # Linux gives the time of its boot in whole seconds.
_START_TICKS_FIELD = 19  # In /proc/PID/stat, counted from the field after the program's name.


class _Start(NamedTuple):
    """When a live process began."""

    time: float
    ticks: str = ""  # As Linux counts it.


def is_alive(sign: Sign, program: str) -> bool:
    """Whether the process that left `sign` still runs. `program` is the agent's name."""
    try:
        if not sign.pid:
            return _is_locked(sign.path)
        start = _start_of(sign.pid)
        if start is None:
            return False
        # The system gives the pid of a dead process to a new one.
        if start.ticks and sign.start_ticks.isdecimal():
            return start.ticks == sign.start_ticks
        if start.time <= os.path.getmtime(sign.path) + _CLOCK_SLACK_SECONDS:
            return True
    except OSError:
        return False
    # After the clock was set, as when WSL wakes, every process seems younger than it is.
    return _is_named(sign, program)


def is_foreign(sign: Sign) -> bool:
    """Whether it was left on another machine or in a container, where pids are not ours."""
    if not sign.host:
        return False
    if sys.platform == "win32":
        import socket

        return sign.host != socket.gethostname()
    return sign.host != os.uname().nodename


def process_of(sign: Sign) -> "psutil.Process | None":
    """The process that the sign names, or that holds its lock."""
    import psutil

    pid = sign.pid or _holder(sign.path)
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid) if pid else None
    return None


def runs_a_command(sign: Sign, program: str, since: float) -> bool | None:
    """Whether the agent has a command at work that it started after `since`. None if unknown."""
    import psutil

    process = process_of(sign)
    if process is None:
        return None
    try:
        return any(
            child.create_time() > since - _START_SLACK_SECONDS and program not in child.name()
            for child in process.children(recursive=True)
        )
    except psutil.Error:
        return None


def began_after(sign: Sign, program: str, moment: float) -> bool:
    """Whether the agent was started after `moment`. A wrapper's start tells nothing."""
    with contextlib.suppress(OSError):
        start = _start_of(sign.pid or _holder(sign.path))
        if start and start.time > moment + _START_SLACK_SECONDS:
            return _is_named(sign, program)
    return False


def _start_of(pid: int) -> _Start | None:
    """None if there is no such process, or it has exited and awaits its parent."""
    if sys.platform == "linux":
        with open(f"/proc/{pid}/stat", "rb") as stat:
            fields = stat.read().rpartition(b")")[2].decode().split()
        ticks = fields[_START_TICKS_FIELD]
        booted = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
        began = booted + int(ticks) / os.sysconf("SC_CLK_TCK")
        return None if fields[0] == "Z" else _Start(began, ticks)

    import psutil

    with contextlib.suppress(psutil.Error, OverflowError):
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else _Start(process.create_time())
    return None


def _is_named(sign: Sign, program: str) -> bool:
    import psutil

    process = process_of(sign)
    with contextlib.suppress(psutil.Error):
        words = process.cmdline()[:2] if process else []
        return any(os.path.basename(word).startswith(program) for word in words)
    return False


def _is_locked(path: str) -> bool:
    with open(path, "rb", buffering=0) as file:
        try:
            if sys.platform == "win32":
                file.read(1)  # Locks bind readers there.
            else:
                import fcntl

                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return True
    return False


def _holder(path: str) -> int:
    """The pid that holds the lock on a file, or 0."""
    with contextlib.suppress(OSError):
        if sys.platform == "linux":
            return _holder_on_linux(path)
        return _opener(os.path.realpath(path))
    return 0


def _holder_on_linux(path: str) -> int:
    inode = f":{os.stat(path).st_ino}"
    with open("/proc/locks", encoding="ascii") as locks:
        for line in locks:
            _, kind, *_, pid, file, _, _ = line.split()
            if kind == "FLOCK" and file.endswith(inode):
                return max(int(pid), 0)
    return 0


def _opener(path: str) -> int:
    import psutil

    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            # The lock lies in the agent's own folder, which is named after its program.
            if process.name().removesuffix(".exe") not in path:
                continue
            if any(file.path == path for file in process.open_files()):
                return process.pid
    return 0
