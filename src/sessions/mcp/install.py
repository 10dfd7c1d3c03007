"""Registers the server with the agents."""

import os
import shutil
from collections.abc import Sequence
from functools import partial

from sessions.config_edit import Config, Edit, own_program, plan_edit
from sessions.handoff.targets import program_of
from sessions.indexers import registry
from sessions.indexers.base.mcp import Mcp
from sessions.indexers.base.scan import own_home

NAME = "sessions"


def plan_install(agents: Sequence[str] = (), all_projects: bool = False) -> dict[str, Edit]:
    program, *words = own_program()
    entry: dict[str, object] = {
        "command": program,
        "args": [*words, "mcp", *["--all-projects"] * all_projects],
    }
    return {
        name: plan_edit(path, partial(_add, mcp, entry)) for name, mcp, path in _configs(agents)
    }


def plan_uninstall(agents: Sequence[str] = ()) -> dict[str, Edit]:
    return {name: plan_edit(path, partial(_remove, mcp)) for name, mcp, path in _configs(agents)}


def _configs(agents: Sequence[str]) -> list[tuple[str, Mcp, str]]:
    """Those of the agents named, else of all that are installed."""
    declared = ((name, registry.part(name, "MCP")) for name in agents or registry.names())
    found = [(name, mcp, mcp.file(own_home())) for name, mcp in declared if mcp]
    return [
        each
        for each in found
        if agents or shutil.which(program_of(each[0])) or os.path.exists(each[2])
    ]


def _add(mcp: Mcp, entry: dict[str, object], config: Config) -> None:
    """Whatever else the person set on our entry stays."""
    if NAME in config.get(mcp.table, {}):
        config[mcp.table][NAME].update(entry)
    elif mcp.table in config:
        config[mcp.table][NAME] = {**mcp.fields, **entry}
    else:
        config[mcp.table] = {NAME: {**mcp.fields, **entry}}


def _remove(mcp: Mcp, config: Config) -> None:
    if NAME in config.get(mcp.table, {}):
        del config[mcp.table][NAME]
        if not config[mcp.table]:
            del config[mcp.table]
