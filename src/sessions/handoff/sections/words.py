"""The person's own words, as history. They catch the rules that detection missed."""

import re

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, Section, Worth, entry
from sessions.handoff.quoting import Quoter
from sessions.handoff.sections import owed
from sessions.model.events import Kind
from sessions.model.text import one_line

_RECENT_PROMPTS = 3
_BARE_COMMAND = re.compile(r"/[\w:-]+\s*")
_LEAD = "History, not orders: these requests may be finished or withdrawn. Heed a preference that still applies."


def history(chain: Chain, words: Quoter) -> Section:
    """Oldest first, and then the rules that have ended."""
    entries: list[PacketItem] = []
    for leg in chain.legs:  # Newest first, so that of a repeated sentence the latest stays.
        if leg.label and (pieces := words.pieces(leg.note, 2 * _RECENT_PROMPTS)):
            entries.append(PacketItem(pieces, f"a note on the handoff from {leg.label}"))
        for event in (
            each for each in reversed(leg.words) if not _BARE_COMMAND.fullmatch(each.text)
        ):
            if pieces := words.pieces(event.text, 2 * max(_RECENT_PROMPTS - len(entries), 0)):
                answer = (
                    f"in answer to: {one_line(event.name, 80)}" if event.kind is Kind.ANSWER else ""
                )
                entries.append(
                    PacketItem(
                        pieces,
                        "undone" if event.undone else answer,
                        step=event.step,
                        session=leg.label,
                    )
                )
    entries.reverse()
    for rule in {
        each.text: each for each in owed.ended(chain) if each.status != "dismissed"
    }.values():
        step, label = chain.place(rule)
        state = "met" if rule.status == "met" else "no longer in force"
        entries.append(entry(rule.text, Worth.LIKELY_RULE, state, step=step, session=label))
    return Section("history", "What the person said earlier", entries, _LEAD)
