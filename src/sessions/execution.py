"""Runs a shell command that the person has agreed to, with a time limit."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from sessions.executables import find_program
from sessions.masking import mask

_OUTPUT_BYTES = 64_000
_POLL_SECONDS = 0.1
_WINDOWS_PATH = re.compile(r"[\w.:]\\[\w.]")  # bash would remove its backslashes.


def execute(
    command: str,
    folder: str,
    timeout: float,
    *,
    environment: Mapping[str, str] | None = None,
    cancelled: Callable[[], bool] = bool,
) -> tuple[int | None, str]:
    """The exit code, or None if it was stopped, and the masked end of the output."""
    bash = _bash_for(command)
    with tempfile.TemporaryFile() as sink:
        process = subprocess.Popen(
            [bash, "-c", command] if bash else command,
            shell=not bash,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
            start_new_session=True,
        )
        try:
            code = _wait(process, time.monotonic() + timeout, cancelled)
        finally:
            if process.poll() is None:
                _stop(process)
        size = sink.seek(0, os.SEEK_END)
        sink.seek(max(size - _OUTPUT_BYTES, 0))
        return code, mask(sink.read().decode(errors="replace"))


def _bash_for(command: str) -> str | None:
    """On Windows it is Git's, as agents use: the `bash` on PATH there would start Linux."""
    if sys.platform != "win32":
        return find_program("bash")
    git = find_program("git", (".exe",))
    if not git or _WINDOWS_PATH.search(command):
        return None
    # git.exe is in cmd/, bin/ or mingw64/bin/ of the installation.
    candidates = (folder / "bin" / "bash.exe" for folder in Path(git).parents[1:3])
    return next((str(bash) for bash in candidates if bash.is_file()), None)


def _wait(
    process: "subprocess.Popen[bytes]", deadline: float, cancelled: Callable[[], bool]
) -> int | None:
    while time.monotonic() < deadline and not cancelled():
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_POLL_SECONDS)
    return None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Kill the shell and all that it started."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            shell = psutil.Process(process.pid)
            for member in [shell, *shell.children(recursive=True)]:
                with suppress(psutil.Error):
                    member.kill()
    else:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
