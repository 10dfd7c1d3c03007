"""The small files that hooks leave for each other, and for `status` and `doctor`."""

import contextlib
import os
import time
import zlib
from typing import NamedTuple

from sessions import folders

_KEPT_ERRORS = 50


class HookError(NamedTuple):
    time: float
    agent: str
    message: str


class Flag:
    """A fact about one agent or session, and when it was last so."""

    def __init__(self, name: str, agent: str, session: str = "") -> None:
        owner = zlib.crc32(
            session.encode(errors="replace")
        )  # An id comes from outside, so it names no file.
        self._path = os.path.join(folders.private("data", "hooks"), f"{agent}-{owner:08x}.{name}")

    def set(self) -> None:
        with open(self._path, "wb"):
            os.utime(self._path)

    def is_set(self) -> bool:
        return os.path.exists(self._path)

    def time(self) -> float | None:
        try:
            return os.path.getmtime(self._path)
        except FileNotFoundError:
            return None

    def take(self) -> bool:
        """Clear it. Of several hooks that run at once, only one is told True."""
        try:
            os.unlink(self._path)
        except FileNotFoundError:
            return False
        return True


def note_firing(agent: str) -> None:
    with contextlib.suppress(OSError):
        Flag("fired", agent).set()


def note_error(agent: str, message: str) -> None:
    from sessions.masking import mask
    from sessions.model.text import one_line

    with contextlib.suppress(OSError):  # On a full disk there is nowhere to say so.
        entries = [
            *errors()[1 - _KEPT_ERRORS :],
            (time.time(), one_line(agent), mask(one_line(message, 500))),
        ]
        draft = folders.data("hooks") / f"errors.{os.getpid()}"
        draft.write_text(
            "".join("{}\t{}\t{}\n".format(*entry) for entry in entries), encoding="utf-8"
        )
        draft.replace(draft.with_suffix(".log"))


def errors() -> list[HookError]:
    """Oldest first."""
    path = folders.data("hooks") / "errors.log"
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines() if path.exists() else []
    entries = (line.split("\t") for line in lines)
    return [
        HookError(float(entry[0]), *entry[1:])
        for entry in entries
        if len(entry) == len(HookError._fields)
    ]
