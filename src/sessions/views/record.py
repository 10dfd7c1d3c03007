"""The record behind a step, from the agent's own log where that still has it."""

import json

from sessions import debug
from sessions.indexers.base.records import Log, Position
from sessions.masking import mask_all
from sessions.model.documents import event_document
from sessions.model.events import Event
from sessions.model.session import Session


def record_of(session: Session, event: Event) -> tuple[str, str]:
    """Where it comes from, and its JSON with secrets masked."""
    origin = "The log has no such line, so this is our own copy."
    record = event_document(event)
    if event.line:
        log = Log(event.log or session.path, Position(), lambda _: None)
        with debug.suppress(OSError, StopIteration):
            found = next(record for record in log.records() if log.position.line >= event.line)
            if log.position.line == event.line:
                origin = f"{log.path}:{event.line}"
                record = mask_all(found)
    return origin, json.dumps(record, indent=2, ensure_ascii=False)
