"""Changing an agent's own config file, for hooks and the MCP server: planned first, shown, then written whole."""

import difflib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, MutableMapping
from typing import Any, NamedTuple

from sessions.errors import SessionsError
from sessions.masking import mask

_THROWAWAY = (
    "/uv/archive-v",
    "/uv/environments-v",
    "/uv/builds-v",
    "/pipx/.cache/",
    "/.cache/pipx/",
    "/caches/pipx/",
)

Config = MutableMapping[str, Any]


class Edit(NamedTuple):
    path: str
    before: str
    after: str

    @property
    def changes(self) -> bool:
        return self.before != self.after

    def diff(self) -> str:
        """Only the changed lines, since these files hold keys."""
        lines = difflib.unified_diff(
            self.before.splitlines(), self.after.splitlines(), n=0, lineterm=""
        )
        return mask("\n".join(line for line in list(lines)[2:] if not line.startswith("@@")))

    def apply(self) -> None:
        """Replace the file at once, through any link to it, keeping its mode."""
        if _read(self.path) != self.before:
            raise SessionsError(
                f"{self.path} changed in the meantime, and was left alone. Try again."
            )
        target = os.path.realpath(self.path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(target), prefix=".")
        try:
            with open(descriptor, "wb") as file:
                file.write(self.after.encode())
            if os.path.exists(target):
                shutil.copymode(target, draft)
            os.replace(draft, target)
        except BaseException:
            os.unlink(draft)
            raise


def plan_edit(path: str, change: Callable[[Config], None]) -> Edit:
    """What `change` would make of a JSON or TOML file. TOML keeps its comments; JSON keeps its indentation."""
    import tomlkit

    is_toml = path.endswith(".toml")
    try:
        before = _read(path)
        text = before.removeprefix("\ufeff")
        config, original = (
            tomlkit.parse(text) if is_toml else json.loads(text.strip() or "{}") for _ in range(2)
        )
        change(config)
    except (ValueError, TypeError, AttributeError) as error:
        raise SessionsError(
            f"{path} is not as its agent writes it ({error}). Repair it and try again."
        ) from error
    if config == original:
        return Edit(path, before, before)
    if is_toml:
        return Edit(path, before, tomlkit.dumps(config))
    second = "".join(text.splitlines()[1:2])
    indent = second[: len(second) - len(second.lstrip())] or "  "
    return Edit(path, before, json.dumps(config, indent=indent, ensure_ascii=False) + "\n")


def own_program() -> list[str]:
    """The absolute command that starts us, for a config file that outlives this run."""
    if any(sign in sys.prefix.replace("\\", "/").lower() for sign in _THROWAWAY):
        raise SessionsError(
            f"This copy runs from a throwaway environment ({sys.prefix}), which agents would soon not find. "
            "Install it with `uv tool install` or `pipx install` first."
        )
    script = shutil.which("sessions", path=os.path.dirname(sys.executable))
    return [script] if script else [sys.executable, "-P", "-m", "sessions"]


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read().decode()
    except FileNotFoundError:
        return ""
