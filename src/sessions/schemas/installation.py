"""The installation: `hooks`, `mcp` and `doctor`."""

from typing import Literal

from sessions.schemas.base import Document


class AgentHooks(Document):
    """The state of our hooks in one agent."""

    agent: str
    state: Literal["off", "waiting", "firing", "silent", "broken"]
    config: str
    """The file that holds them"""
    gate: bool
    last_fired: float | None
    remark: str
    outdated: bool
    """`hooks install` would change them"""
    unsaved: list[str]
    """Why sessions are getting no checkpoints"""


class McpRegistration(Document):
    """One agent's MCP config."""

    agent: str
    path: str
    changed: bool


class UnreadSort(Document):
    """One sort of record that could not be read."""

    description: str
    records: int
    logs: int
    example: str
    """A log, and the line where it is known"""


class AgentLogs(Document):
    """What was found of one agent."""

    agent: str
    experimental: bool
    looked_in: list[str]
    logs: int
    sessions: int
    subagents: int
    archived: int
    unread: list[UnreadSort]
    faults: list[str]


class DoctorReport(Document):
    """What was found, unread or broken."""

    agents: list[AgentLogs]
    files: dict[str, str]
    """Our folders and the config, by purpose"""
    bytes: dict[str, int]
    """Their sizes"""
    faults: list[str]
    hooks: list[AgentHooks]
    hook_errors: list[str]
    """The latest"""
