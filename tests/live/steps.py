"""What the scripted model can make an agent do.

Each driver turns a step into its agent's tool calls.
"""

from dataclasses import dataclass


@dataclass
class Say:
    text: str


@dataclass
class Shell:
    command: str


@dataclass
class Read:
    path: str


@dataclass
class Edit:
    path: str
    old: str
    new: str


@dataclass
class Write:
    path: str
    content: str


@dataclass
class Plan:
    items: dict[str, str]  # Each todo with its status: pending, in_progress or completed.


@dataclass
class Delegate:
    prompt: str
    steps: list  # What the subagent does.


@dataclass
class Use:
    tool: str  # One of the agent's own, which takes no arguments.


@dataclass
class UseSkill:
    name: str


@dataclass
class UseMcp:
    tool: str
    arguments: dict


@dataclass
class Overflow:
    """Takes `step` while reporting a full context, so that the agent compacts in mid-turn."""

    step: object
