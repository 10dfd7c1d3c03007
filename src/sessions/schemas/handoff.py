"""Carrying work on: `handoff`, `resume` and `fork`."""

from typing import Literal

from sessions.schemas.base import Document


class PacketSource(Document):
    """The session that a packet was made from."""

    id: str
    agent: str
    title: str
    cwd: str
    step: int
    """The packet holds as of this step"""


class PacketEntry(Document):
    """One item of a packet."""

    text: str
    speaker: str
    """Who said it, for a quotation from the conversation"""
    remark: str
    data: str
    """Output of a tool"""
    step: int | None
    session: str
    """For an item from an earlier session of a chain, a prefix of its id"""


class PacketPart(Document):
    """One section of a packet."""

    name: str
    title: str
    items: list[PacketEntry]


class PacketDocument(Document):
    """A packet."""

    version: Literal[1]
    """It rises when a field goes away or changes its meaning"""
    id: str
    source: PacketSource
    target: str
    sections: list[PacketPart]
    left_out: dict[str, int]
    """How many items did not fit, by section"""
    markdown: str
    """The packet as an agent gets it"""


class Launch(Document):
    """How to start an agent. Nothing was started."""

    id: str | None
    """The session to carry on. Null if the agent gets the packet as its first prompt"""
    agent: str
    path: str | None
    """That session's log"""
    argv: list[str]
    cwd: str
    stdin: str | None
    """A file to give as standard input"""
    env: dict[str, str]
    """Variables to set"""
    before: list[str] | None
    """A command that must succeed first"""


class PacketLaunch(Launch):
    """How to start an agent on a packet."""

    packet: str
    """The file that it is saved in"""
    checkpoint: str | None
    """The one that was taken first"""


class ForkPreview(Document):
    """A fork's worktree."""

    worktree: str
    branch: str
    agent: str
    remove: str
    """The shell line that takes the fork away again"""
    left_out: list[str]
    """Paths that no checkpoint holds"""


class Fork(ForkPreview, Launch):
    """A fork that was made, and how to start its agent."""
