"""Roo Code, and its fork ZooCode."""

from sessions.indexers.base.agent import Agent, Launch
from sessions.indexers.families import extension

AGENT = Agent(
    "roo",
    "Roo Code",
    lambda home: extension.storage(home, "rooveterinaryinc.roo-cline", "zoo-codeinc.zoo-cline"),
    extension.find,
    extension.Task.read,
    tested="source",
    launch=Launch(("roo", "{prompt}"), asking=("--require-approval",)),
)
