"""With SESSIONS_DEBUG=1, keeps the traceback of each error that is swallowed or explained.

They go to a file, since a hook's output is the agent's to read, and the app has the screen.
Without the variable, nothing here imports or writes anything.
"""

import contextlib
import os
import sys
from types import FrameType, TracebackType

from sessions import folders

VARIABLE = "SESSIONS_DEBUG"
_FILE = "debug.log"
_MAX_BYTES = 4 << 20  # Then the file becomes debug.log.1, and a new one begins.
_MISSING = (FileNotFoundError, NotADirectoryError)


def is_on() -> bool:
    return os.environ.get(VARIABLE, "").lower() not in ("", "0", "false", "no", "off")


def log_path() -> str:
    return os.path.join(folders.root("cache"), _FILE)


def log_error() -> None:
    """Log the error that is being handled. Call it in an `except` block."""
    if is_on():
        _write(sys._getframe(1), sys.exception())


def log_unless_missing() -> None:
    """The same, where a file that is not there is an ordinary answer."""
    if is_on() and not isinstance(sys.exception(), _MISSING):
        _write(sys._getframe(1), sys.exception())


def log_main_stack() -> None:
    """Log what the main thread is doing, for work that takes too long."""
    if is_on():
        import threading

        _write(sys._current_frames()[threading.main_thread().ident or 0], None)


class suppress(contextlib.suppress):  # noqa: N801
    """`contextlib.suppress`, which logs what it swallows unless that is a missing file."""

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool:
        is_swallowed = bool(super().__exit__(kind, error, traceback))
        if is_swallowed and is_on() and not isinstance(error, _MISSING):
            _write(sys._getframe(1), error)
        return is_swallowed


def masked_traceback(frame: FrameType, error: BaseException | None) -> str:
    """The calls that led to `frame`, and from there to the error. Secrets are masked."""
    import traceback

    from sessions.masking import mask

    if error is None:
        lines = ["Still at work (most recent call last):\n", *traceback.format_stack(frame)]
    else:
        report = traceback.TracebackException.from_exception(error)
        report.stack[:0] = traceback.extract_stack(frame)[:-1]
        lines = list(report.format())
    return mask("".join(lines).encode(errors="replace").decode())


def discard() -> None:
    """Remove the log. An error's message may quote a session that is being forgotten."""
    for suffix in ("", ".1"):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(log_path() + suffix)


def _write(frame: FrameType, error: BaseException | None) -> None:
    import logging
    from logging.handlers import RotatingFileHandler

    class QuietHandler(RotatingFileHandler):
        def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
            """The default prints to stderr, which an agent reads."""

    # Logging must never become a second error, on a full disk for one.
    with contextlib.suppress(OSError):
        folders.private("cache")
        handler = QuietHandler(log_path(), maxBytes=_MAX_BYTES, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(name)s\n%(message)s"))
        place = f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"
        # A logger outside the tree, and a file that is open only for this one record.
        with contextlib.closing(handler):
            logger = logging.Logger(place)
            logger.addHandler(handler)
            logger.error(masked_traceback(frame, error))
