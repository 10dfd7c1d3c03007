"""Finds what changed in the database, and fetches those messages."""

import json
import os
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from sessions.indexers.base.database import AMONG, DatabaseReader, DatabaseState
from sessions.indexers.base.records import Json, loads
from sessions.indexers.base.scan import Home
from sessions.indexers.base.tools import text_of
from sessions.indexers.families.opencode.messages import Message, MessageConverter, OpenCodeProgress

_SESSION = """id project_id parent_id fork_session_id directory title version revert task_type
    time_created time_deleted"""
_MESSAGES_PER_QUERY = 200


def data_folder(home: Home, name: str) -> str:
    return os.path.join(home.folder("XDG_DATA_HOME", ".local", "share"), name)


def places(folder: str, home: Home, variable: str) -> list[str]:
    """The folder, and the file that `variable` names, absolutely or inside the folder."""
    chosen = home.environ.get(variable, "")
    return [folder, os.path.join(folder, chosen)] if chosen and chosen != ":memory:" else [folder]


def worktree_of(project: Json) -> str:
    """A project's folder. Sessions outside any repository share a project whose folder is "/"."""
    folder = text_of(project.get("worktree"))
    return "" if folder == "/" else folder


class OpenCodeReader(DatabaseReader[OpenCodeProgress]):
    state_type = DatabaseState[OpenCodeProgress]
    progress_type = OpenCodeProgress
    # The sessions in version 2's table. It leaves a stale copy in the old one.
    _upgraded: Container[str] = ()
    # Those, and any in the old table whose messages are all in version 2's.
    _typed: Container[str] = ()

    def marks(self) -> dict[str, str]:
        count = "(SELECT count(*) FROM {} WHERE session_id = own.id)".format
        counts = {
            "session": f"{count('message')} || ' ' || {count('part')}",
            "session_v2": count("session_message"),
        }
        if self.database.columns("session_message"):
            counts["session"] += f" || ' ' || {count('session_message')}"
        found = {
            table: self.database.rows(
                f"SELECT CAST(id AS TEXT), time_updated + 0, {sql} FROM {table} AS own"
            )
            for table, sql in counts.items()
            if self.database.columns(table)
        }
        upgraded = {row[0] for row in found.get("session_v2", ())}
        self._upgraded = upgraded
        self._typed = upgraded | self._with_only_typed_messages()
        sessions = {row[0]: row for rows in found.values() for row in rows if row[0]}
        return {
            row[0]: f"{row[1]} {row[2]}"
            for row in sorted(sessions.values(), key=lambda row: -(row[1] or 0))
        }

    def fine_mark(self, session_id: str) -> str:
        tables = ("session_message",) if session_id in self._typed else ("message", "part")
        sql = "SELECT total(time_updated % 1000000007) FROM {} WHERE session_id = ?"
        return str([self.database.rows(sql.format(table), session_id) for table in tables])

    def tell(self, session_id: str, progress: OpenCodeProgress) -> None:
        table = "session_v2" if session_id in self._upgraded else "session"
        found = self.database.records(table, _SESSION, "WHERE id = ?", session_id)
        if not found or not self.wanted(session := found[0]):
            return
        if not session.get("directory"):
            owner = session.get("project_id")
            for project in self.database.records("project", "worktree", "WHERE id = ?", owner):
                session["directory"] = worktree_of(project)
        ids = self._outline(session_id)
        revert = str(session.get("revert", ""))
        if revert != progress.revert or not self._rejoin(session_id, progress, ids):
            progress = self.start_over(session_id)
        progress.revert = revert
        conversation = self.conversation(session, progress)
        conversation.undone = self.reverted(loads(revert) or {}, ids)
        start = ids.index(progress.last) + 1 if progress.last else 0
        due = [name for name in ids[:start] if name in progress.unfinished] + ids[start:]
        progress.last = ids[-1] if ids else ""
        progress.unfinished = {}
        for at in range(0, len(due), _MESSAGES_PER_QUERY):
            for message in self._messages(session_id, due[at : at + _MESSAGES_PER_QUERY]):
                self.attempt(conversation.take, message)
        self.conclude(conversation)

    def wanted(self, session: Json) -> bool:
        return "time_deleted" not in session

    def conversation(self, session: Json, reading: OpenCodeProgress) -> MessageConverter:
        return MessageConverter(self.session, session, reading)

    def conclude(self, conversation: MessageConverter) -> None:
        """Add what lies outside the messages."""

    def reverted(self, revert: Json, ids: list[str]) -> Container[str]:
        first = revert.get("messageID")
        return set(ids[ids.index(first) :]) if first in ids else ()

    def order(self, table: str) -> str:
        return "time_created, id" if table == "message" else "id"

    def _with_only_typed_messages(self) -> set[str]:
        if not self.database.columns("session_message") or not self.database.columns("session"):
            return set()
        rows = self.database.rows(
            """SELECT CAST(id AS TEXT) FROM session
            WHERE NOT EXISTS (SELECT 1 FROM message WHERE session_id = session.id)
            AND EXISTS (SELECT 1 FROM session_message WHERE session_id = session.id)"""
        )
        return {session_id for (session_id,) in rows}

    def _outline(self, session_id: str) -> list[str]:
        table = "message"
        order = self.order(table)
        if session_id in self._typed:
            table = "session_message"
            order = "seq" if "seq" in self.database.columns(table) else "time_created, id"
        sql = f"""SELECT CAST(id AS TEXT) FROM {table}
            WHERE session_id = ? AND id NOT NULL ORDER BY {order}"""
        return [message_id for (message_id,) in self.database.rows(sql, session_id)]

    def _rejoin(self, session_id: str, reading: OpenCodeProgress, ids: list[str]) -> bool:
        """Whether the reading can go on. An undo deletes its messages at the next prompt."""
        if not reading.last or reading.last in ids:
            return True
        present = set(ids)
        survivor = next(
            (name for name in reversed(reading.record_index.keys) if name in present), None
        )
        if survivor is None:
            return False
        if abandoned := reading.record_index.go_back_to(survivor):
            self.session(session_id).undo_from(abandoned)
        reading.last = survivor
        return True

    def _messages(self, session_id: str, ids: Sequence[str]) -> Iterator[Message]:
        database = self.database
        among = json.dumps(ids)
        upgraded = session_id in self._typed
        table = "session_message" if upgraded else "message"
        label = "''"
        if upgraded:
            label = "type"
        elif "agent_id" in database.columns(table):
            label = "agent_id"
        # Messages come before their parts: one that is complete by now has all of them.
        rows = database.rows(
            f"SELECT id, {label}, CAST(data AS BLOB) FROM {table} WHERE id {AMONG}", among
        )
        parts = {} if upgraded else self._parts(among)
        by_id = {row[0]: row for row in rows}
        for message_id, label, raw in (by_id[name] for name in ids if name in by_id):
            data = database.decode(raw)
            if not isinstance(data, dict):
                self.report("a message that is not a JSON object")
            elif upgraded:
                yield Message(message_id, data, [], row_type=str(label))
            else:
                yield Message(
                    message_id, data, parts[message_id], "" if label == "main" else label or ""
                )

    def _parts(self, among: str) -> dict[str, list[Json]]:
        parts: dict[str, list[Json]] = defaultdict(list)
        sql = f"""SELECT message_id, CAST(data AS BLOB) FROM part
            WHERE message_id {AMONG} ORDER BY message_id, {self.order("part")}"""
        for message_id, raw in self.database.rows(sql, among):
            if isinstance(part := self.database.decode(raw), dict) and "type" in part:
                parts[message_id].append(part)
            else:
                self.report("a part that is not a JSON object with a type")
        return parts
