"""Tells a record that may be part of the conversation from an agent's bookkeeping."""

from sessions.indexers.base.records import Json, Report

_WORD_FIELDS = ("content", "message", "text", "prompt", "parts", "llm_message")


def pass_over(report: Report, kind: object, record: Json) -> None:
    """Count a record of a type that the reader does not know, if it holds a message.

    Agents add types of bookkeeping in most releases, and counting those would hide a real loss.
    """
    if any(record.get(name) for name in _WORD_FIELDS):
        report(f"a record of the unknown type {str(kind)[:40]!r}")
