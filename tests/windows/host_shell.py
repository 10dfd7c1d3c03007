"""Plays an agent's shell command with Linux's bash, since no bash for Windows runs under Wine."""

import _winapi
import os
import subprocess
import tempfile
import time
from pathlib import Path

_PREFIX = os.environ["WINEPREFIX"]
_TIMEOUT_SECONDS = 60


def run(line, folder):
    """The exit code. Wine cannot wait for a Linux program, so that comes back in a file."""
    with tempfile.TemporaryDirectory() as scratch:
        status = Path(scratch, "status")
        Path(scratch, "line").write_bytes(line.encode())
        script = (
            f'export PATH=/usr/bin:/bin HOME="{_on_host(Path.home())}"; '
            f'at="{_on_host(scratch)}"; cd "{_on_host(folder)}"; '
            'bash "$at/line" < /dev/null > /dev/null 2>&1; '
            'echo $? > "$at/draft"; mv "$at/draft" "$at/status"'
        )
        command = subprocess.list2cmdline([r"Z:\bin\bash", "-c", script])
        startup = subprocess.STARTUPINFO()
        _winapi.CreateProcess(r"Z:\bin\bash", command, None, None, False, 0, None, None, startup)
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while not status.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        return int(status.read_text())


def _on_host(path):
    path = Path(path)
    return f"{_PREFIX}/dosdevices/{path.drive.lower()}{path.as_posix().removeprefix(path.drive)}"
