"""Where our own files live. Every folder is private to the user."""

from pathlib import Path

import platformdirs

APP = "sessions"


def data(*parts: str) -> Path:
    """A folder for what cannot be derived again: history, packets, checkpoints."""
    return _private(platformdirs.user_data_dir(APP, appauthor=False), parts)


def cache(*parts: str) -> Path:
    """A folder for what can be deleted at any time."""
    return _private(platformdirs.user_cache_dir(APP, appauthor=False), parts)


def config_file() -> Path:
    return Path(platformdirs.user_config_dir(APP, appauthor=False), "config.toml")


def _private(root: str, parts: tuple[str, ...]) -> Path:
    folder = Path(root)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for part in parts:
        folder /= part
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder
