"""Kilo CLI, which keeps OpenCode's database."""

from sessions.indexers.base.agent import Agent, Launch
from sessions.indexers.base.database import databases
from sessions.indexers.families.opencode.store import Store, data_folder, places

AGENT = Agent(
    "kilo",
    "Kilo",
    lambda home: places(data_folder(home, "kilo"), home, "KILO_DB"),
    lambda root, scan: databases(root, scan, "kilo*.db", "opencode*.db"),
    Store.read,
    tested="program",
    launch=Launch(("kilo", "--prompt", "{prompt}")),
    resume=("kilo", "-s", "{id}"),
)
