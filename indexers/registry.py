"""Finds the agents, and loads only the one that is asked for.

An agent is a module here that defines `AGENT`, and perhaps `HOOKS`, `NATIVE` and other parts. A larger one
is a package with a module for each part (`agent.py`, `hooks.py`), so that a hook loads no reader.
"""

from __future__ import annotations

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from sessions.errors import SessionsError

if TYPE_CHECKING:
    from sessions.indexers.base.agent import Agent
    from sessions.indexers.base.presence import Presence

_FOLDER = os.path.dirname(__file__)
_SHARED = {"base", "families", "registry"}


@cache
def names() -> tuple[str, ...]:
    stems = (entry.removesuffix(".py") for entry in os.listdir(_FOLDER))
    return tuple(
        sorted(
            stem for stem in stems if stem.isidentifier() and stem[0] != "_" and stem not in _SHARED
        )
    )


def agent(name: str) -> Agent:
    return cast("Agent", part(name, "AGENT"))


@cache
def presences() -> dict[str, Presence]:
    """By name, the agents that keep pid or lock files. No other agent is loaded."""
    return {name: part(name, "PRESENCE") for name in names() if has_presence(name)}


def has_presence(name: str) -> bool:
    return os.path.exists(os.path.join(_FOLDER, name, "presence.py"))


def part(name: str, attribute: str) -> Any:
    """What the agent declares under `attribute`, or None if it lacks that ability."""
    if name not in names():
        raise SessionsError(
            f"There is no agent called {name!r}. Known agents: {', '.join(names())}."
        )
    module = f"{__package__}.{name}"
    if os.path.exists(os.path.join(_FOLDER, name, f"{attribute.lower()}.py")):
        module += f".{attribute.lower()}"
    return getattr(import_module(module), attribute, None)
