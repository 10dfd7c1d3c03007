"""Gives the open obligations back to an agent, once for each compaction."""

import time

from sessions.handoff.restoring import restoring_packet
from sessions.hooks.traces import Flag
from sessions.indexers.base.hooks import HookEvent
from sessions.ingest.resolve import live_session
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store import packets
from sessions.store.history import History

# A compaction that was announced longer ago, and is not in the log, did not happen.
_LAG_SECONDS = 600


def owed_text(agent: str, hook_event: HookEvent, announced: Flag, limit: int) -> str:
    history = History()
    session = live_session(history, agent, hook_event.session, hook_event.log)
    if session is None:
        return ""
    starting = hook_event.moment == "start"
    if not (hook_event.compacted or _is_owed(history, session, trust_our_record=not starting)):
        if time.time() - (announced.time() or 0) > _LAG_SECONDS:
            announced.take()
        return ""
    if not (announced.take() or starting):
        return ""
    packet = restoring_packet(history, session, limit)
    return packet.text if packet else ""


def _is_owed(history: History, session: Session, trust_our_record: bool) -> bool:
    """A resume goes by the log: what an exited process was given may not have reached the model."""
    outline = history.outline(session.number)
    boundary = max(outline.steps(Kind.COMPACTION), default=0)
    returned = history.events_at(
        session.number, [step for step in outline.steps(Kind.HANDOFF) if step > boundary]
    )
    # Neither the note of a cut nor the gate's or a tool's text restores anything.
    purposes = {packets.purpose_of(history.database, event.name) for event in returned}
    if not boundary or purposes - {"", "cut"}:
        return False
    return not (
        trust_our_record and packets.has_restored_since(history.database, session.number, boundary)
    )
