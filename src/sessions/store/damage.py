"""Tells a history that has been emptied from one that is just being made."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from sessions import debug
from sessions.errors import SessionsError

_HEADER_BYTES = 100


def damaged(path: str, reason: object) -> SessionsError:
    return SessionsError(
        f"{path} is damaged ({reason}). "
        "Restore it from a backup, or move it aside to start again from the logs."
    )


@contextmanager
def refusing_emptied(path: str) -> Iterator[None]:
    """For opening the history. SQLite would take an empty file for a new one, and drop its journal.

    A new file is empty for a moment too, so a mark lies beside it until it has its tables.
    """
    mark = f"{path}.new"
    if not os.path.exists(path):
        open(mark, "w").close()
    being_made = os.path.exists(mark)
    if not being_made and os.path.getsize(path) < _HEADER_BYTES:
        raise damaged(path, "it is empty")
    yield
    if being_made:
        with debug.suppress(OSError):  # Another first run may have removed it.
            os.remove(mark)
