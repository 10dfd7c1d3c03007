"""Writing a file so that readers see its old content or the new. Hooks load this."""

import os
import sys
import time
from contextlib import suppress

_WAITS_SECONDS = (0.01, 0.05, 0.2, 0.5) if sys.platform == "win32" else ()


def write(
    path: str | os.PathLike[str], content: bytes, *, mode: int = 0o600, durable: bool = False
) -> None:
    """Replace `path` at once. With `durable`, the new content also survives a power cut."""
    folder = os.path.dirname(path) or os.curdir
    # Agents pass over hidden files among their logs, and git over this ending among its refs.
    draft = os.path.join(folder, f".{os.urandom(6).hex()}.lock")
    try:
        with open(draft, "xb", opener=_open_private) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if mode != 0o600:
            os.chmod(draft, mode)
        _replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise
    if durable and sys.platform != "win32":
        _sync_folder(folder)


def _replace(draft: str, path: str | os.PathLike[str]) -> None:
    """Windows refuses while another process has the file open, which is mostly for a moment."""
    for seconds in _WAITS_SECONDS:
        try:
            os.replace(draft, path)
            return
        except PermissionError:
            time.sleep(seconds)
    os.replace(draft, path)


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _sync_folder(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
