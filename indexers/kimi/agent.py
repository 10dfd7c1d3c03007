"""Where Kimi keeps its history, and how it is resumed. It cannot be started with a prompt."""

import os
from collections.abc import Iterator

from sessions.indexers.base.agent import Agent, Profile
from sessions.indexers.base.scan import Scan, Source
from sessions.indexers.kimi import root
from sessions.indexers.kimi.legacy import ContextReader, LegacyReader
from sessions.indexers.kimi.wire import WireReader
from sessions.model.batch import Batch


def _find(sessions: str, scan: Scan) -> Iterator[Source]:
    for bucket in scan.glob(sessions, "[!.]*"):
        legacy = not os.path.basename(bucket).startswith("wd_")
        for entry in scan.entries(bucket):
            state = (os.path.join(entry.path, "state.json"),)
            if legacy and entry.name.endswith(".jsonl"):
                yield Source(f"context:{entry.name.removesuffix('.jsonl')}", entry.path)
                continue
            for path in scan.glob(entry.path, "agents/*/wire.jsonl"):
                yield Source(
                    f"wire:{entry.name}:{os.path.basename(os.path.dirname(path))}", path, state
                )
            if legacy:
                logs = [*scan.glob(entry.path, "wire.jsonl")]
                for path in logs or scan.glob(entry.path, "context.jsonl"):
                    yield Source(f"{'legacy' if logs else 'context'}:{entry.name}", path, state)
                for path in scan.glob(entry.path, "subagents/*/wire.jsonl"):
                    yield Source(
                        f"legacy:{entry.name}:{os.path.basename(os.path.dirname(path))}", path
                    )


def _read(source: Source, cursor: bytes | None) -> Iterator[Batch]:
    readers = {"wire": WireReader.read, "legacy": LegacyReader.read, "context": ContextReader.read}
    return readers[source.key.partition(":")[0]](source, cursor)


AGENT = Agent(
    "kimi",
    "Kimi Code",
    roots=lambda home: [
        os.path.join(folder, "sessions")
        for folder in (root(home), home.folder("KIMI_SHARE_DIR", ".kimi"))
    ],
    find=_find,
    read=_read,
    tested="program",
    resume=("kimi", "-r", "{id}"),
    profile=Profile("KIMI_CODE_HOME", ("sessions",)),
    session_variable="KIMI_CODE_SESSION_ID",
)
