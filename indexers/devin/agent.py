"""Where Devin CLI keeps its sessions, and how it is started."""

import os

from sessions.indexers.base.agent import Agent, Profile
from sessions.indexers.base.database import databases
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.devin.reader import DevinReader


def roots(home: Home) -> list[str]:
    on_windows = home.folder("APPDATA", "AppData", "Roaming")
    usual = home.folder("XDG_DATA_HOME", ".local", "share")
    folders = [os.path.join(folder, "devin", "cli") for folder in (usual, on_windows)]
    others = [*folders[1:], *home.data_folders("devin", "cli")]
    return [folders[0], *filter(home.has, others)]


def find(root: str, scan: Scan) -> list[Source]:
    """Credentials lie near these files. The second is an older copy of the first."""
    current = list(databases(root, scan, "sessions.db"))
    return current or list(databases(root, scan, "cli_sessions.db"))


AGENT = Agent(
    "devin",
    "Devin CLI",
    roots=roots,
    find=find,
    read=DevinReader.read,
    tested="source",
    resume=("devin", "--resume", "{id}"),
    profile=Profile("XDG_DATA_HOME", ("devin",)),
)
