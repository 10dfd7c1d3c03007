"""What an agent's log and backups tell of the bytes of files. It offers this as `RECOVERY`."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sessions import debug
from sessions.indexers.base.reader import SHAPE_ERRORS
from sessions.indexers.base.records import records_in

Rewrite = Callable[[bytes], bytes | None]  # None if it does not apply.


class Backup(NamedTuple):
    """A file just before the call `key`. With neither content nor digest, it did not exist."""

    key: str
    path: str  # As logged.
    content: bytes | None = None
    sha256: str = ""  # For a copy that is gone.
    executable: bool | None = None


class LoggedEdit(NamedTuple):
    """What the successful call `key` did to a file. No `result` and no `forward` is a deletion."""

    key: str
    path: str
    result: bytes | None = None  # The whole new content.
    forward: Rewrite | None = None
    backward: Rewrite | None = None
    seen: bytes | None = None  # The content before, with line endings that cannot be trusted.
    adds: bool = False  # Logged as a new file, as it would be over an existing one too.
    moved_to: str = ""


class Untracked(NamedTuple):
    """A path that git did not track when the session began."""

    path: str


Fact = Backup | LoggedEdit | Untracked
Recovery = Callable[[str], list[Fact]]  # From a log's path.


def facts_in(path: str, take: Callable[[Any], Iterator[Fact]]) -> list[Fact]:
    """A record of an odd shape costs only itself."""
    facts: list[Fact] = []
    for record in records_in(path):
        try:
            facts += take(record)
        except SHAPE_ERRORS:
            debug.log_error()
            continue
    return facts


def replacement(
    key: str, path: str, old: str, new: str, every: bool, seen: bytes | None = None
) -> LoggedEdit:
    before = old.encode()
    after = new.encode()
    return LoggedEdit(
        key,
        path,
        forward=_replacing(before, after, every),
        backward=_replacing(after, before, every),
        seen=seen,
    )


def with_crlf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")


def _replacing(old: bytes, new: bytes, every: bool) -> Rewrite:
    """Edit tools match in LF, and write a CRLF file back as CRLF."""

    def rewrite(content: bytes) -> bytes | None:
        crlf = b"\r\n" in content and content == with_crlf(content)
        sought, put = (with_crlf(old), with_crlf(new)) if crlf else (old, new)
        count = content.count(sought) if sought else 0
        return content.replace(sought, put) if count == 1 or (count and every) else None

    return rewrite
