"""Finds the conversations that changed. Older databases have text ids, or no table of metadata."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from sessions.indexers.base.database import DatabaseReader, Progress
from sessions.indexers.base.events import EventWriter
from sessions.indexers.base.recorder import fingerprint, seconds
from sessions.indexers.base.records import Json
from sessions.indexers.omnigent.items import TOOLS, ItemConverter, as_id
from sessions.model.session import SessionInfo

_ABOUT = "id workspace git_branch kind external_session_id session_usage"
_CONVERSATION = (
    f"{_ABOUT} workspace_id title created_at updated_at parent_conversation_id root_conversation_id"
)
_ITEM = "id response_id position created_at type status data"
_SUBAGENT = (2, "sub_agent")
_RAW = b"\0\0"
_ZSTD = b"\0\1"


class OmnigentReader(DatabaseReader[Progress]):
    def marks(self) -> dict[str, str]:
        database = self.database
        if not database.columns("conversation_items"):
            return {}
        rows = database.records("conversations", _CONVERSATION, "ORDER BY updated_at DESC")
        self._conversations = {as_id(row.get("id")): row for row in rows}
        for about in database.records("omnigent_conversation_metadata", _ABOUT):
            self._conversations.get(as_id(about.get("id")), {}).update(about)
        sql = "SELECT conversation_id, count(*), max(position) FROM conversation_items GROUP BY 1"
        counts = {as_id(owner): sizes for owner, *sizes in database.rows(sql)}
        return {
            name: fingerprint(f"{row} {counts.get(name)}")
            for name, row in self._conversations.items()
        }

    def fine_mark(self, session_id: str) -> str:
        clause, bindings = self._items_of(session_id)
        sql = f"SELECT total(octet_length(data)) FROM conversation_items {clause}"
        return str(self.database.rows(sql, *bindings))

    def tell(self, session_id: str, progress: Progress) -> None:
        self.start_over(session_id)
        writer = EventWriter(self.session(session_id), TOOLS)
        self._describe(writer, self._conversations[session_id])
        items = ItemConverter(writer, self.report)
        copied = self._link_fork(writer.info)
        for row in self._items(session_id, _ITEM):
            writer.inherited = row.get("response_id") in copied
            self.attempt(items.take, row, self._decode(row.get("data")))
        self.attempt(self._count, writer, self._conversations[session_id])

    def _items(self, session_id: str, columns: str, limit: int = -1) -> list[Json]:
        clause, bindings = self._items_of(session_id)
        order = f"{clause} ORDER BY position LIMIT {limit}"
        return self.database.records("conversation_items", columns, order, *bindings)

    def _link_fork(self, info: SessionInfo) -> set[str]:
        """A fork names no parent, but its copies keep their `response_id`. Returns those ids."""
        family = next((ids for ids in self._families if info.id in ids[1:]), None)
        if info.parent or family is None:
            return set()
        earlier = {name: self._responses(name) for name in family[: family.index(info.id)]}
        own = self._responses(info.id)
        info.parent = max(earlier, key=lambda name: len(earlier[name] & own))
        info.relation = "fork"
        info.cwd = info.cwd or self._conversations[info.parent].get("workspace", "")
        return earlier[info.parent] & own

    def _responses(self, session_id: str) -> set[str]:
        rows = self._items(session_id, "response_id")
        return {row["response_id"] for row in rows if row.get("response_id")}

    @cached_property
    def _families(self) -> list[list[str]]:
        """The conversations that open with the same item, oldest first."""
        by_opening: defaultdict[str, list[str]] = defaultdict(list)
        created = {
            name: seconds(row.get("created_at")) or 0 for name, row in self._conversations.items()
        }
        for name in sorted(created, key=created.__getitem__):
            for opening in self._items(name, "response_id data", limit=1):
                if opening.get("response_id"):
                    by_opening[fingerprint(str(opening))].append(name)
        return [ids for ids in by_opening.values() if len(ids) > 1]

    def _items_of(self, session_id: str) -> tuple[str, list[Any]]:
        """The clause that picks a conversation's items by their index, and its values."""
        row = self._conversations[session_id]
        if "workspace_id" in row and "workspace_id" in self.database.columns("conversation_items"):
            return "WHERE workspace_id = ? AND conversation_id = ?", [
                row["workspace_id"],
                row["id"],
            ]
        return "WHERE conversation_id = ?", [row.get("id")]

    def _describe(self, writer: EventWriter, row: Json) -> None:
        info = writer.info
        info.title = row.get("title", "")
        info.parent = as_id(row.get("parent_conversation_id"))
        if info.parent:
            info.relation = "subagent" if row.get("kind", 2) in _SUBAGENT else "fork"
        root = self._conversations.get(as_id(row.get("root_conversation_id")) or info.parent, {})
        info.cwd = row.get("workspace") or root.get("workspace", "")
        info.branch = row.get("git_branch") or root.get("git_branch", "")
        # An agent that Omnigent wraps keeps its own log of the same work.
        info.copy_of = row.get("external_session_id", "")

    def _count(self, writer: EventWriter, row: Json) -> None:
        usage = self._decode(row.get("session_usage")) or {}
        if models := usage.get("by_model"):
            writer.info.model = max(models, key=lambda name: models[name].get("output_tokens", 0))
        writer.recorder.spend_in_all(
            fresh=usage.get("input_tokens"),
            cache_read=usage.get("cache_read_input_tokens"),
            cache_write=usage.get("cache_creation_input_tokens"),
            output=usage.get("output_tokens"),
        )

    def _decode(self, cell: str | bytes | None) -> Any:
        """A cell of JSON may be framed by a zero and a byte that names its compression."""
        if isinstance(cell, bytes) and cell.startswith((_RAW, _ZSTD)):
            return self.database.decode(cell[len(_RAW) :], packed=cell.startswith(_ZSTD))
        return self.database.decode(cell)
