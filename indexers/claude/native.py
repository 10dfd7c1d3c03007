"""Writes a transcript that Claude Code lists and resumes, with its task list."""

import os
import uuid
from collections.abc import Iterable, Iterator

from sessions.indexers.base.native import (
    Cut,
    Native,
    Seed,
    Turn,
    Written,
    publish,
    split_at,
    timestamp,
)
from sessions.indexers.base.records import Json
from sessions.indexers.base.scan import Home
from sessions.indexers.claude import root

_LONGEST_FOLDER_NAME = 200
_CARRIED_TYPES = ("content-replacement", "session-owner", "isolation-latch", "data-flow-")
_BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"


def write(home: Home, seed: Seed) -> Written:
    session = str(uuid.uuid4())
    for number, todo in enumerate(seed.todos, 1):
        task = {
            "id": str(number),
            "subject": todo.text,
            "description": todo.text,
            "status": todo.status,
        }
        publish(
            os.path.join(root(home), "tasks", session, f"{number}.json"),
            [task | {"blocks": [], "blockedBy": []}],
        )
    return _publish(
        home, session, seed.cwd, title=seed.title, rows=_rows(seed.turns, None, seed.cwd)
    )


def cut(home: Home, cut: Cut) -> Written:
    records, first_dropped = split_at(cut)
    kept = [
        row
        | {
            "entrypoint": "cli",
            "forkedFrom": {"sessionId": cut.session.id, "messageUuid": row["uuid"]},
        }
        for row in records
        if "uuid" in row and not row.get("isSidechain")
    ]
    if cut.cwd != cut.session.cwd:  # The first row with a folder says where a session belongs.
        kept = [row | {"cwd": cut.cwd} for row in kept]
    # Claude Code's own fork takes these along. They hold restrictions that must not lapse.
    carried = [row for row in records if "uuid" not in row and _is_carried(row)]
    parent = first_dropped.get("parentUuid") or first_dropped.get("logicalParentUuid")
    if "uuid" not in first_dropped and kept:
        parent = kept[-1]["uuid"]
    rows = [*kept, *carried, *_rows([cut.note], parent, cut.cwd)]
    return _publish(home, str(uuid.uuid4()), cut.cwd, title=cut.title, rows=rows)


def _is_carried(row: Json) -> bool:
    return str(row.get("type")).startswith(_CARRIED_TYPES)


def _rows(turns: Iterable[Turn], parent: str | None, cwd: str) -> Iterator[Json]:
    """The log's rows, each linked to its parent. Without that chain only the last is loaded."""
    for turn in turns:
        for role, content in (
            ("user", turn.prompt),
            ("assistant", [{"type": "text", "text": turn.reply}]),
        ):
            row = {
                "type": role,
                "uuid": str(uuid.uuid4()),
                "parentUuid": parent,
                "timestamp": timestamp(),
                "cwd": cwd,
            }
            yield row | {"message": {"role": role, "content": content}}
            parent = row["uuid"]


def _publish(home: Home, session: str, cwd: str, title: str, rows: Iterable[Json]) -> Written:
    path = os.path.join(root(home), "projects", project_folder(cwd), f"{session}.jsonl")
    publish(
        path,
        (
            row | {"sessionId": session}
            for row in (*rows, {"type": "custom-title", "customTitle": title})
        ),
    )
    return Written(session, path)


def project_folder(cwd: str) -> str:
    """Claude Code works on UTF-16 units, and ends too long a name with a 32-bit hash of them."""
    units = memoryview(cwd.encode("utf-16", "surrogatepass")).cast("H")[1:]
    name = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(name) <= _LONGEST_FOLDER_NAME:
        return name
    digest = 0
    for unit in units:
        digest = (digest * 31 + unit) % 2**32
    digest = min(digest, 2**32 - digest)
    suffix = ""
    while digest:
        digest, digit = divmod(digest, 36)
        suffix = _BASE_36[digit] + suffix
    return f"{name[:_LONGEST_FOLDER_NAME]}-{suffix}"


NATIVE = Native(write, cut)
