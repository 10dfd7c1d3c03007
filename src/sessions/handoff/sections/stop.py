"""Why the work stopped, and in the middle of what."""

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, PacketSection, Piece, Worth, entry, fading
from sessions.handoff.sections.steps import deed, only_looks
from sessions.handoff.targets import title_of
from sessions.model.events import Status
from sessions.model.text import one_line
from sessions.progress.ending import How

_REASONS: dict[How, str] = {
    "limit": "{agent} hit a usage limit, and could not go on.",
    "error": "{agent} stopped on an error of its own.",
    "interrupted": "The person interrupted {agent}.",
    "asking": "{agent} put a question to the person, who has not answered it.",
    "unfinished": "The log ends in the middle of a turn: {agent} had not finished.",
    "answered": "{agent} had answered the last prompt, and was waiting for the person.",
}
_MAYBE_ANSWERED = (
    "The log ends on a reply from {agent}, and does not say whether that ended its turn."
)
_MESSAGE_CHARS = 200
_QUESTION_CHARS = 400


def stop(chain: Chain) -> PacketSection:
    ending = chain.ending
    leg = chain.active
    entries = []
    if ending.how in _REASONS:
        reason = (_MAYBE_ANSWERED if ending.is_guess else _REASONS[ending.how]).format(
            agent=title_of(leg.session.agent)
        )
        message = one_line(ending.text, _MESSAGE_CHARS) if ending.how in ("limit", "error") else ""
        entries.append(
            entry(reason, Worth.RULE - 1, data=message, step=ending.step, session=leg.label)
        )
    if ending.how == "asking":
        question = Piece(one_line(ending.text, _QUESTION_CHARS), Worth.LATEST)
        entries.append(PacketItem(pieces=[question], speaker="Its question"))
    acting = [call for call in reversed(ending.in_flight) if not only_looks(call, leg)]
    for call, worth in fading(acting, Worth.LATEST, 8):
        fate = "was cut short" if call.status is Status.INTERRUPTED else "has no result"
        text = f"In flight: {deed(call, leg)} {fate}, and may or may not have taken effect."
        entries.append(entry(text, worth, step=call.step, session=leg.label))
    return PacketSection("stop", "Why it stopped", entries)
