"""The task in the person's own words: the goal, and the request in flight."""

from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketItem, PacketSection, Piece, Worth, entry
from sessions.handoff.quoting import Quoter, gist
from sessions.handoff.sections import owed
from sessions.handoff.sections.conversation import reply_pieces
from sessions.handoff.turns import RECENT_TURNS, TurnRange
from sessions.language.intent import read_request
from sessions.model.events import Event, Kind, Status
from sessions.model.foreign_packet import GOAL, REQUEST
from sessions.model.ledger import Obligation

_PLAN_DISTANCE = 2_500
_OPENING_CHARS = 30
ACCEPTS = "That accepts this proposal, in the agent's words"


def goal(chain: Chain, turns: list[TurnRange], quoter: Quoter) -> PacketSection:
    current = owed.open_goal(chain)
    entries = []
    if current:
        step, label = chain.place(current)
        is_recent = any(turn.prompt is chain.prompt_of(current) for turn in turns[:RECENT_TURNS])
        pieces = quoter.order(whole_words(chain, current), is_recent, core=current.text)
        pieces = pieces or [Piece(current.text, Worth.VITAL)]
        remark = "the agent has answered it" if chain.ending.how == "answered" else ""
        entries.append(PacketItem(pieces=pieces, remark=remark, step=step, session=label))
        if current.proposal:
            entries.append(PacketItem(pieces=reply_pieces(current.proposal, 0), speaker=ACCEPTS))
    return PacketSection("goal", GOAL, entries)


def request(chain: Chain, turns: list[TurnRange], quoter: Quoter) -> PacketSection:
    entries = []
    current = owed.open_goal(chain)
    prompt = _in_flight(chain, turns)
    if prompt and not (current and chain.prompt_of(current) is prompt):
        pieces = quoter.order(prompt.text)
        if pieces:
            label = next(turn.leg.label for turn in turns if turn.prompt is prompt)
            item = PacketItem(pieces=pieces, remark="not finished", step=prompt.step, session=label)
            entries.append(item)
    if chain.last.note:
        remark = "the person's note on this handoff"
        entries.append(entry(chain.last.note, Worth.VITAL, remark=remark))
    if current:
        entries += approved_plan(chain, current)
    return PacketSection("request", REQUEST, entries)


def whole_words(chain: Chain, task: Obligation) -> str:
    """The ledger keeps only the gist of a long prompt."""
    prompt = chain.prompt_of(task)
    if prompt and (task.proposal or gist(task.text)[:_OPENING_CHARS] in gist(prompt.text)):
        return prompt.text
    return task.text


def _in_flight(chain: Chain, turns: list[TurnRange]) -> Event | None:
    """The last prompt, if its turn has not ended."""
    if not chain.ending.is_mid_turn:
        return None
    for turn in turns:
        if turn.prompt and not turn.prompt.undone:
            is_open = turn.leg is chain.active or turn.leg.ledger.request
            # A question put in passing has its answer in the conversation.
            was_answered = turn.closing and read_request(turn.prompt.text).intent == "question"
            is_aside = was_answered and owed.open_goal(chain)
            return turn.prompt if is_open and not is_aside else None
    return None


def approved_plan(
    chain: Chain, current: Obligation, distance: int = _PLAN_DISTANCE
) -> list[PacketItem]:
    """The last plan that was approved since this goal was set, if any."""
    goal_step, goal_label = chain.place(current)
    for leg in chain.legs:
        since = goal_step if leg.label == goal_label else 0
        plans = [plan for plan in leg.events(Kind.PLAN) if plan.step >= since]
        approved = [plan for plan in plans if plan.status is Status.OK]
        if approved and gist(approved[-1].text) != gist(current.proposal):
            item = PacketItem(
                pieces=reply_pieces(approved[-1].text, distance),
                speaker="The agent's plan, which the person approved",
                remark="parts of it may be done",
                step=approved[-1].step,
                session=leg.label,
            )
            return [item]
        if leg.label == goal_label:
            break
    return []
