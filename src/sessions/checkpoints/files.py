"""Locks, and small file operations."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sessions.git import OutOfTimeError

_POLL_SECONDS = 0.005
_GRACE_SECONDS = 0.05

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


class BusyError(OutOfTimeError):
    def __init__(self) -> None:
        super().__init__("Another process was using the checkpoint store.")


@contextmanager
def locked(path: str, deadline: float | None, patience: float | None = None) -> Iterator[int]:
    """Hold an OS lock. A child that inherits the descriptor keeps it held, even if we die.

    With `patience`, give up on a holder that has had the lock for that many seconds.
    """
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    began = time.monotonic()
    try:
        while not _got_lock(descriptor):
            now = time.monotonic()
            if deadline is not None and now >= deadline:
                raise BusyError
            # A holder needs a moment to set the file's time.
            if patience is not None and now - began > _GRACE_SECONDS and _age(path) > patience:
                raise BusyError
            time.sleep(_POLL_SECONDS)
        os.utime(path)
        yield descriptor
    finally:
        os.close(descriptor)


def held_for(path: str) -> float | None:
    """The seconds for which another process has held this lock. None if it is free."""
    try:
        with open(path, "r+b") as file:
            return None if _got_lock(file.fileno()) else _age(path)
    except FileNotFoundError:
        return None


def _got_lock(descriptor: int) -> bool:
    try:
        _try_lock(descriptor)
    except BlockingIOError:
        return False
    return True


def _age(path: str) -> float:
    return time.time() - os.path.getmtime(path)


def read(path: str) -> bytes:
    """The content, or nothing if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def read_json(path: str) -> Any:
    """A file's JSON, or None if the file is missing or torn."""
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
        if sys.platform == "win32" and not os.path.islink(path):
            os.chmod(path, 0o600)  # Windows does not delete a read-only file.
        os.unlink(path)


def remove_folder(path: str) -> None:
    """With all that it holds, though that be read-only, as git's objects are."""
    import shutil

    if sys.platform == "win32":
        for folder, _, names in os.walk(path):
            for name in names:
                remove(os.path.join(folder, name))
    shutil.rmtree(path)


def umask() -> int:
    """Reading it means setting it, so it is set to the private side for that moment."""
    mask = os.umask(0o077)
    os.umask(mask)
    return mask
