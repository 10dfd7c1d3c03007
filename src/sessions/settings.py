"""The optional config file."""

import contextlib
import marshal
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sessions import __version__, folders
from sessions.errors import SessionsError


class CheckPattern(NamedTuple):
    """A command of the user's own that counts as a check."""

    pattern: str
    about: Literal["tests", "build", "lint", "types"] = "tests"


PricedCount = Literal["input", "cache_read", "cache_write", "cache_write_1h", "output"]


class Settings(NamedTuple):
    homes: Sequence[
        str
    ] = ()  # More home folders to read: WSL, a container's, a copy from another machine.
    exclude: Sequence[str] = ()  # Project folders whose sessions are never stored.
    checks: Sequence[CheckPattern] = ()
    checkpoint_days: int = 30
    checkpoint_megabytes: int = 2048
    theme: Literal["ink", "paper"] = "ink"
    keys: Mapping[str, str] = {}
    bell: bool = True  # The app rings when a session starts to need the person.
    # Dollars per million tokens, by a model's name or a pattern for it.
    prices: Mapping[str, Mapping[PricedCount, float]] = {}


def load() -> Settings:
    """Importing pydantic takes longer than a whole search, so each text of the file is validated only once."""
    path = folders.config_name()
    if not os.path.exists(path):
        return Settings()
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read()
        values = _remembered(text) or _remember(text, _validated(text))
    except (OSError, ValueError) as error:
        raise SessionsError(f"{path}: {error}") from error
    return Settings(**values)._replace(checks=[CheckPattern(*check) for check in values["checks"]])


def _validated(text: str) -> dict[str, Any]:
    import tomllib

    from pydantic import TypeAdapter, ValidationError

    given = tomllib.loads(text)
    if unknown := sorted(given.keys() - Settings._fields):
        raise ValueError(f"{unknown[0]}: no such setting. There are {', '.join(Settings._fields)}.")
    try:
        settings = TypeAdapter(Settings).validate_python(given)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise ValueError("; ".join(faults)) from error
    if min(settings.checkpoint_days, settings.checkpoint_megabytes) < 1:
        raise ValueError("checkpoint_days and checkpoint_megabytes must be at least 1")
    if any(not rate >= 0 for rates in settings.prices.values() for rate in rates.values()):
        raise ValueError("prices: a price must be 0 or more")
    return settings._asdict() | {"checks": [tuple(check) for check in settings.checks]}


def _remembered(text: str) -> dict[str, Any] | None:
    path = os.path.join(folders.private("cache"), "settings")
    with contextlib.suppress(OSError, ValueError, EOFError, TypeError), open(path, "rb") as file:
        source, values = marshal.load(file)
        if source == (__version__, text):
            return dict(values)
    return None


def _remember(text: str, values: dict[str, Any]) -> dict[str, Any]:
    with contextlib.suppress(OSError):
        draft = folders.cache() / f"settings.{os.getpid()}"
        draft.write_bytes(marshal.dumps(((__version__, text), values)))
        draft.replace(draft.with_suffix(""))
    return values
