"""The agents by name, built in or from other packages. Only what is asked for is loaded.

An agent is a module that defines `AGENT`, and perhaps `HOOKS`, `NATIVE` and other parts. A larger
one is a package with a module for each part, so that a hook loads no reader.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Literal, cast

from sessions.errors import SessionsError
from sessions.indexers import plugins

if TYPE_CHECKING:
    from sessions.indexers.base.agent import Agent
    from sessions.indexers.base.backups import Recovery
    from sessions.indexers.base.hooks import Hooks
    from sessions.indexers.base.mcp import Mcp
    from sessions.indexers.base.native import Native
    from sessions.indexers.base.presence import Presence
    from sessions.indexers.base.sample import Sample

Part = Literal["agent", "hooks", "presence", "native", "mcp", "recovery", "sample"]

_MODULE: tuple[Part, ...] = ()
_PACKAGE: tuple[Part, ...] = ("agent",)
_WITH_HOOKS: tuple[Part, ...] = ("agent", "hooks", "presence")
_COMPLETE: tuple[Part, ...] = (*_WITH_HOOKS, "native", "mcp", "recovery", "sample")

# Each agent in this folder, with the parts that its package has.
BUILT_IN: dict[str, tuple[Part, ...]] = {
    "aider": _MODULE,
    "amp": _MODULE,
    "auggie": _MODULE,
    "claude": _COMPLETE,
    "cline": _MODULE,
    "codebuddy": _WITH_HOOKS,
    "codex": _COMPLETE,
    "comate": _MODULE,
    "copilot": _WITH_HOOKS,
    "cursor": _PACKAGE,
    "devin": _PACKAGE,
    "dsh": _MODULE,
    "gemini": ("agent", "hooks"),
    "hermes": _MODULE,
    "kilo": _MODULE,
    "kimi": _COMPLETE,
    "mimo": _MODULE,
    "mini": _MODULE,
    "omnigent": _PACKAGE,
    "openclaw": _MODULE,
    "opencode": _MODULE,
    "openhands": _MODULE,
    "pi": _MODULE,
    "qoder": _MODULE,
    "qwen": _WITH_HOOKS,
    "roo": _MODULE,
    "trae": _MODULE,
    "vibe": _PACKAGE,
    "zcode": _MODULE,
    "zed": _MODULE,
}


def names() -> tuple[str, ...]:
    return tuple(sorted(BUILT_IN.keys() | plugins.usable(BUILT_IN).keys()))


def agent(name: str) -> Agent:
    return cast("Agent", _part(name, "agent"))


def hooks(name: str) -> Hooks | None:
    return cast("Hooks | None", _part(name, "hooks"))


def native(name: str) -> Native | None:
    return cast("Native | None", _part(name, "native"))


def mcp(name: str) -> Mcp | None:
    return cast("Mcp | None", _part(name, "mcp"))


def recovery(name: str) -> Recovery | None:
    return cast("Recovery | None", _part(name, "recovery"))


def sample(name: str) -> Sample | None:
    return cast("Sample | None", _part(name, "sample"))


def presence(name: str) -> Presence | None:
    return cast("Presence | None", _part(name, "presence"))


def presences() -> dict[str, Presence]:
    """By name, the agents that keep pid or lock files."""
    found = {name: presence(name) for name in names()}
    return {name: declared for name, declared in found.items() if declared}


def has_presence(name: str) -> bool:
    """Tells without loading a built-in agent."""
    if name in BUILT_IN:
        return "presence" in BUILT_IN[name]
    return name in names() and presence(name) is not None


def _part(name: str, part: Part) -> object:
    """What the agent declares as this part, or None if it lacks that ability."""
    if name not in BUILT_IN:
        return _plugin(name).load(part.upper())
    module = f"{__package__}.{name}"
    if part in BUILT_IN[name]:
        return getattr(import_module(f"{module}.{part}"), part.upper())
    return import_module(module).AGENT if part == "agent" else None


def _plugin(name: str) -> plugins.Plugin:
    plugin = plugins.usable(BUILT_IN).get(name)
    if plugin is None:
        known = ", ".join(names())
        raise SessionsError(f"There is no agent called {name!r}. Known agents: {known}.")
    return plugin
