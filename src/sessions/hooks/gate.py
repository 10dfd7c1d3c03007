"""The end of a turn: the session goes into our history, and a false claim of success may be sent back."""

import time

from sessions import seal
from sessions.hooks.invocation import Hook
from sessions.indexers.base.hooks import Answer
from sessions.ingest.resolve import live_session
from sessions.masking import mask
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.store.history import History

PACKET_ID = "gate"
_LAG_POLLS = 20
_POLL_SECONDS = 0.1
_MOMENT_SECONDS = 1
_SHOWN_CLAIMS = 3


def close_turn(hook: Hook) -> Answer | None:
    agent, hooks, occasion, _, gated = hook
    called = time.time()
    history = History()
    session = live_session(history, agent, occasion.session, occasion.log)
    if not gated or occasion.moment != "stop" or occasion.sent_back or occasion.root:
        return None
    for _ in range(
        _LAG_POLLS
    ):  # Some agents write their last message only after they call the hook.
        if session and _ends_with(history, session, occasion.reply, called):
            break
        time.sleep(_POLL_SECONDS)
        session = live_session(history, agent, occasion.session, occasion.log)
    reason = session and objection(history, session)
    return hooks.send_back(seal.note(PACKET_ID, reason)) if reason else None


def objection(history: History, session: Session) -> str:
    """What is wrong with the last message, unless this turn was sent back before."""
    from sessions.ledger.load import load_ledger

    outline = history.outline(session.number)
    turn = max(outline.steps(Kind.PROMPT), default=0)
    ours = history.events_at(
        session.number, [step for step in outline.steps(Kind.HANDOFF) if step > turn]
    )
    last = max(outline.steps(Kind.REPLY), default=0)
    if last < turn or any(event.name == PACKET_ID for event in ours):
        return ""
    ledger = load_ledger(history, session)
    false = [
        claim
        for claim in ledger.claims
        if claim.step == last and claim.verdict in ("stale", "contradicted")
    ]
    if not false:
        return ""
    lines = ["The session's log does not back your last message."]
    for claim in false[:_SHOWN_CLAIMS]:
        lines.append(f'- "{one_line(claim.text)}" is {claim.verdict}: {claim.reason}')
        checks = [
            each for each in ledger.evidence if claim.about == "done" or claim.about in each.about
        ]
        if checks and (advice := f"  Run: {one_line(checks[-1].command, 400)}") not in lines:
            lines.append(advice)
    return "\n".join([*lines, "Check it, fix what fails, and then report what is true."])


def _ends_with(history: History, session: Session, reply: str, called: float) -> bool:
    recent = history.events(session.number, max(session.steps - 3, 1))
    if (
        not reply
    ):  # The agent does not say what its last message was, so it must be one of a moment ago.
        return any(
            event.kind is Kind.REPLY and (event.time or called) > called - _MOMENT_SECONDS
            for event in recent
        )
    ending = "".join(mask(reply).split())[-40:]
    return any(
        event.kind is Kind.REPLY and ending in "".join(event.text.split()) for event in recent
    )
