"""Where Omnigent keeps its conversations, and how it is started."""

from sessions.indexers.base.agent import Agent, LaunchForms, Profile
from sessions.indexers.base.database import databases
from sessions.indexers.omnigent.store import OmnigentReader

AGENT = Agent(
    "omnigent",
    "Omnigent",
    roots=lambda home: [home.folder("OMNIGENT_DATA_DIR", ".omnigent")],
    find=lambda root, scan: databases(root, scan, "chat.db"),
    read=OmnigentReader.read,
    tested="source",
    launch=LaunchForms(("omnigent", "run", "-p", "{prompt}")),
    resume=("omnigent", "run", "--resume", "{id}"),
    profile=Profile("OMNIGENT_DATA_DIR", ("chat.db",)),
)
