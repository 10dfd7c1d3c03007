"""Tells an agent, once, what others did after its session was handed on."""

import time

from sessions.hooks.invocation import Hook
from sessions.store import packets
from sessions.store.history import History

_LAUNCH_SECONDS = 300  # `sessions resume` may just have given the same news as a first prompt.


def news(hook: Hook) -> str:
    history = History()
    known = history.find(hook.event.session, hook.agent)
    if known is None or packets.first_handoff(history.database, known.number) is None:
        return ""

    from sessions.handoff import saved
    from sessions.handoff.returning import returning_packet, untold_heir
    from sessions.ingest.resolve import live_session

    session = live_session(history, hook.agent, known.id, hook.event.log) or known
    # What we gave to a process that has exited may never have reached the model.
    trust_since = time.time() - _LAUNCH_SECONDS if hook.event.resumed else 0
    heir = untold_heir(history, session, trust_since)
    if heir is None:
        return ""
    packet = returning_packet(history, session, heir, hook.room)
    saved.record(history, packet)
    return packet.text
