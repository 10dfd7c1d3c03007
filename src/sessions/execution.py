"""Runs a shell command that the person has agreed to, with a time limit."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from sessions.masking import mask

_OUTPUT_BYTES = 64_000
_POLL_SECONDS = 0.1


def execute(
    command: str,
    folder: str,
    timeout: float,
    *,
    environment: Mapping[str, str] | None = None,
    cancelled: Callable[[], bool] = bool,
) -> tuple[int | None, str]:
    """The exit code, or None if it was stopped, and the masked end of the output."""
    with tempfile.TemporaryFile() as sink:
        process = subprocess.Popen(
            command,
            shell=True,
            executable=shutil.which("bash") if os.name == "posix" else None,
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


def _wait(
    process: "subprocess.Popen[bytes]", deadline: float, cancelled: Callable[[], bool]
) -> int | None:
    while time.monotonic() < deadline and not cancelled():
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_POLL_SECONDS)
    return None


def _stop(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ProcessLookupError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()
