"""Tells a hook that pins or dismissals have changed, at less cost than opening the history."""

import os

from sessions import atomic, folders


def renew() -> None:
    atomic.write(_path(), os.urandom(8).hex().encode())


def current() -> str:
    try:
        with open(_path(), encoding="ascii", errors="replace") as file:
            return file.read()
    except FileNotFoundError:
        return ""


def _path() -> str:
    return os.path.join(folders.private("data", "hooks"), "corrections")
