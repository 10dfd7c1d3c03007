"""The one exception that every interface shows as a message instead of a traceback."""


class SessionsError(Exception):
    """Something the user can act on. The message names the cause and, where there is one, the fix."""
