"""Kimi Code names its process in two files, and logs its turns and its questions."""

import os
from collections.abc import Iterator
from typing import Any

from sessions.indexers.base.presence import (
    Glance,
    Presence,
    Question,
    Sign,
    json_files,
    last_records,
    questions_in,
    seconds,
)
from sessions.indexers.base.scan import Home
from sessions.indexers.kimi import root


class KimiPresence(Presence):
    def signs(self, home: Home) -> Iterator[Sign]:
        for path, fields in json_files(root(home), "locks/sessions/*.lock"):
            yield _sign(os.path.basename(path).removesuffix(".lock"), path, fields)
        # Since 2.12 the lock is given up a few seconds after each turn, and this file stays.
        for path, fields in json_files(root(home), "sessions/wd_*/*/presence/*.json"):
            session_folder = os.path.dirname(os.path.dirname(path))
            yield _sign(os.path.basename(session_folder), path, fields)

    def glance(self, log: str) -> Glance:
        answered = set()
        question = None
        for record in last_records(log, b'"turn.', b'"interaction.'):
            match record.get("type"):
                case "interaction.resolved":
                    answered.add(record["id"])
                case "interaction.request" if record["id"] not in answered:
                    question = _question(record)
                case "turn.ended":
                    return Glance(in_turn=False)
                case "turn.prompt":
                    return Glance(in_turn=True, question=question)
        return Glance(question=question)


def _sign(session: str, path: str, fields: dict[str, Any]) -> Sign:
    return Sign(session, path, pid=fields["pid"], host=str(fields.get("hostname") or ""))


def _question(record: dict[str, Any]) -> Question:
    request = record.get("request") or {}
    since = seconds(record.get("time"))
    if record.get("kind") == "question":
        return Question(questions_in(request) if "questions" in request else "", since)
    display = request.get("display") or {}
    subject = display.get("command") or request.get("action") or request.get("toolName", "")
    return Question(subject, since, is_approval=True)


PRESENCE = KimiPresence()
