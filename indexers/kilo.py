"""Kilo, which keeps OpenCode's database. Before that it was a fork of Cline's editor extension."""

from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, Launch
from sessions.indexers.base.database import databases
from sessions.indexers.base.scan import Home, Scan, Source
from sessions.indexers.families import extension
from sessions.indexers.families.opencode.store import Store, data_folder, places
from sessions.model.batch import Batch


def roots(home: Home) -> list[str]:
    return [
        *places(data_folder(home, "kilo"), home, "KILO_DB"),
        *extension.storage(home, "kilocode.kilo-code"),
    ]


def find(root: str, scan: Scan) -> list[Source]:
    return [*databases(root, scan, "kilo*.db", "opencode*.db"), *extension.find(root, scan)]


def read(source: Source, cursor: bytes | None) -> Iterator[Batch]:
    return (extension.Task if source.path.endswith(extension.CONVERSATION) else Store).read(
        source, cursor
    )


AGENT = Agent(
    "kilo",
    "Kilo",
    roots,
    find,
    read,
    tested="program",
    launch=Launch(("kilo", "--prompt", "{prompt}"), unattended=True),
    resume=("kilo", "-s", "{id}"),
)
