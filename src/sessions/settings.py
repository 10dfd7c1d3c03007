"""The optional config file."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from sessions import folders
from sessions.errors import SessionsError


class CheckPattern(NamedTuple):
    """A command of the user's own that counts as a check."""

    pattern: str
    about: Literal["tests", "build", "lint", "types"] = "tests"


class Settings(NamedTuple):
    homes: Sequence[str] = ()  # More home folders to read: WSL, a container's, a copy from another machine.
    exclude: Sequence[str] = ()  # Project folders whose sessions are never stored.
    checks: Sequence[CheckPattern] = ()
    checkpoint_days: int = 30
    checkpoint_megabytes: int = 2048
    theme: str = "ink"
    keys: Mapping[str, str] = {}


def load() -> Settings:
    path = folders.config_file()
    if not path.exists():
        return Settings()

    import tomllib

    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Settings).validate_python(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise SessionsError(f"{path}: {'; '.join(faults)}") from error
    except (OSError, ValueError) as error:
        raise SessionsError(f"{path}: {error}") from error
