"""Where our own files live. Every folder is private to the user."""

import os
import sys
from pathlib import Path

APP = "sessions"
_XDG_DEFAULTS = {"data": "~/.local/share", "cache": "~/.cache", "config": "~/.config"}


def data(*parts: str) -> Path:
    """A folder for what cannot be derived again: history, packets, checkpoints."""
    return _private(_root("data"), parts)


def cache(*parts: str) -> Path:
    """A folder for what can be deleted at any time."""
    return _private(_root("cache"), parts)


def config_file() -> Path:
    return Path(_root("config"), "config.toml")


def _root(kind: str) -> str:
    if sys.platform == "linux":  # Importing platformdirs would take an eighth of a hook's time.
        chosen = os.environ.get(f"XDG_{kind.upper()}_HOME", "")
        return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser(_XDG_DEFAULTS[kind]), APP)

    import platformdirs

    return str(getattr(platformdirs, f"user_{kind}_dir")(APP, appauthor=False))


def _private(root: str, parts: tuple[str, ...]) -> Path:
    folder = Path(root)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for part in parts:
        folder /= part
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder
