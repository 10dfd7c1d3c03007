"""Small file operations that must survive a kill."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sessions.git import OutOfTimeError

_POLL_SECONDS = 0.005

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> None:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError as error:
            raise BlockingIOError from error
else:
    import fcntl

    def _try_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: str, deadline: float | None) -> Iterator[int]:
    """Hold an OS lock. A child that inherits the descriptor keeps it held, even if this process dies."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        while True:
            try:
                _try_lock(descriptor)
                break
            except BlockingIOError:
                if deadline is not None and time.monotonic() >= deadline:
                    raise OutOfTimeError(
                        "Another process was using the checkpoint store."
                    ) from None
                time.sleep(_POLL_SECONDS)
        yield descriptor
    finally:
        os.close(descriptor)


def read(path: str) -> bytes:
    """The content, or nothing if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def read_json(path: str) -> Any:
    """None if the file is missing or torn."""
    try:
        return json.loads(read(path))
    except ValueError:
        return None


def encode(value: object) -> bytes:
    """JSON in ASCII, so that names which are not UTF-8 survive."""
    return json.dumps(value, separators=(",", ":"), sort_keys=True).encode()


def is_folder(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def umask() -> int:
    """Reading it means setting it, so it is set to the private side for that moment."""
    mask = os.umask(0o077)
    os.umask(mask)
    return mask
