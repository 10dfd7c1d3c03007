"""The one exception that every interface shows as a message instead of a traceback."""

DAMAGED = "One of our files is damaged. `sessions doctor` says which, and what to do."


class SessionsError(Exception):
    """Something the user can act on.

    The message names the cause and, where there is one, the fix.
    """


def explained(error: Exception) -> str:
    """Any error as a message."""
    kind = type(error).__name__
    # A failed write has ended its transaction.
    if kind == "SQLError" and isinstance(error.__context__, Exception):
        return explained(error.__context__)
    if kind in ("FullError", "IOError"):  # SQLite's.
        return "The disk is full, or failed. Nothing was lost: make room and try again."
    if kind == "CorruptError":
        return DAMAGED
    if isinstance(error, UnicodeEncodeError):
        return f"{error.object[:200]!r} is not valid text."
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error) if isinstance(error, SessionsError | OSError) else f"{kind}: {error}"
