"""Registers the server with the agents."""

import os
import re
import shutil
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from sessions import debug, folders, settings
from sessions.config_edit.document import ConfigDocument, changed
from sessions.config_edit.plan import ConfigPlan, plan_for
from sessions.errors import SessionsError
from sessions.handoff.targets import program_of
from sessions.indexers import registry
from sessions.indexers.base.mcp import Mcp
from sessions.indexers.base.scan import own_home
from sessions.ingest.discover import Environment, look
from sessions.model.text import folder_name
from sessions.program import own_program

NAME = "sessions"


def plan_install(agents: Sequence[str] = (), all_projects: bool = False) -> ConfigPlan:
    command = [*own_program(), "mcp"]
    if all_projects:
        command.append("--all-projects")
    found = _declared(agents)
    return plan_for(
        found, lambda name: changed(_config(found[name]), partial(_add, found[name], command))
    )


def plan_uninstall(agents: Sequence[str] = ()) -> ConfigPlan:
    found = _declared(agents)
    return plan_for(
        found, lambda name: changed(_config(found[name]), partial(_remove, found[name]))
    )


def stale_entries() -> list[str]:
    """A warning for each agent that would start the server without a variable that is set here."""
    warnings = []
    for name, mcp in _declared(()).items():
        try:
            entry = ConfigDocument(_config(mcp)).get((mcp.table, NAME))
        except (SessionsError, OSError, ValueError, TypeError):
            debug.log_unless_missing()
            continue
        if mcp.forwarding and isinstance(entry, dict):
            given = [*entry.get(mcp.forwarding, ()), *entry.get("env", ())]
            lost = [
                wanted for wanted in _variables() if wanted in os.environ and wanted not in given
            ]
            if lost:
                warnings.append(
                    f"{name} starts our MCP server without {', '.join(lost)}, so it may read "
                    "another history. Run `sessions mcp install` again."
                )
    return warnings


def _declared(agents: Sequence[str]) -> dict[str, Mcp]:
    """The MCP settings of the agents named, else of all that are installed."""
    found = {}
    for name in agents or registry.names():
        mcp = registry.mcp(name)
        if mcp and (agents or shutil.which(program_of(name)) or os.path.exists(_config(mcp))):
            found[name] = mcp
    return found


def _config(mcp: Mcp) -> str:
    return mcp.file(own_home())


def _add(mcp: Mcp, command: list[str], document: ConfigDocument) -> None:
    """Whatever else the person set on our entry stays."""
    path = (mcp.table, NAME)
    present = document.get(path)
    if present is not None and not _is_ours(present):
        raise SessionsError(
            f"{document.path} has another server called {NAME}, which was left alone. "
            "Rename it, and try again."
        )
    entry: dict[str, object] = {"command": command[0], "args": command[1:]}
    if mcp.forwarding:
        forwarded = list((present or {}).get(mcp.forwarding, ()))
        entry[mcp.forwarding] = forwarded + [name for name in _variables() if name not in forwarded]
    if present is None:
        document.put(path, {**mcp.fields, **entry})
    else:
        document.update(path, entry)


def _remove(mcp: Mcp, document: ConfigDocument) -> None:
    present = document.get((mcp.table, NAME))
    if present is not None and _is_ours(present):
        document.remove((mcp.table, NAME))


def _is_ours(entry: dict[str, object]) -> bool:
    """Whether an entry starts our server, even one written by hand such as `uvx sessions mcp`."""
    arguments = entry.get("args")
    words = [entry.get("command"), *(arguments if isinstance(arguments, list) else ())]
    names = [os.path.splitext(folder_name(str(word)))[0].lower() for word in words]
    return (NAME, "mcp") in pairwise(names)


def _variables() -> list[str]:
    """The variables that locate our files and the agents' logs, and those in the config."""
    config = settings.load()
    environment = Environment()
    for name in registry.names():
        look(name, config._replace(homes=()), environment, [])
    named = re.findall(r"\$\{?(\w+)|%(\w+)%", " ".join([*config.exclude, *config.homes]))
    return sorted({*folders.VARIABLES, *environment.asked, *map("".join, named)})
