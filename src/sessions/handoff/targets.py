"""The agents that work can be handed to."""

from typing import NamedTuple

from sessions import debug
from sessions.errors import SessionsError
from sessions.executables import find_program
from sessions.indexers import registry


class Target(NamedTuple):
    name: str
    title: str
    installed: bool


def targets() -> list[Target]:
    """The agents that we can start, the installed ones first."""
    found = []
    for name in registry.names():
        program = program_of(name)
        if program:
            found.append(Target(name, title_of(name), bool(find_program(program))))
    return sorted(found, key=lambda target: not target.installed)


def title_of(name: str) -> str:
    """An archived session may come from an agent that we no longer know."""
    return registry.agent(name).title if name in registry.names() else name


def rule_files(name: str) -> tuple[str, ...]:
    """What the agent loads from a project by itself."""
    return registry.agent(name).rule_files if name in registry.names() else ()


def program_of(name: str) -> str:
    try:
        agent = registry.agent(name)
    except (ImportError, SessionsError):
        debug.log_error()
        return ""
    if agent.launch:
        return agent.launch.argv[0]
    return agent.resume[0] if agent.resume and registry.native(name) else ""
