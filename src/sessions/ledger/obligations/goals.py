"""The goal: the latest request for work, unless that is a "continue" or an aside."""

from sessions.language import dialogue
from sessions.language.intent import Request, opens_with_ban, read_request
from sessions.language.lifting import is_permission
from sessions.language.sentences import sentences
from sessions.language.similarity import bare_text
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations import acceptance, constraints, expiry
from sessions.ledger.obligations.state import ObligationState, TrackedObligation
from sessions.model.events import IMAGE, Event, Status
from sessions.model.ledger import OVER, UNBACKED
from sessions.model.text import one_line

_PROPOSAL_CHARS = 2000
_PROPOSAL_GIST_CHARS = 240
_ASIDE_CHARS = 100  # A longer remark in mid-turn says enough to be a request of its own.
_RULE_SENTENCES = 3


def is_new_request(owed: ObligationState, request: Request) -> bool:
    """Whether a prompt becomes the goal. Where its words do not tell, the turn's state does."""
    goal = owed.goal
    turn = owed.turn
    if request.intent == "courtesy":
        return False
    if request.intent == "assent":
        return turn.answered and turn.reply is not None and dialogue.proposes(turn.reply.text)
    if request.intent == "continue":
        return goal is None
    if request.gist == IMAGE:  # We cannot tell what it asks, so the words before it stand.
        return goal is None
    if goal is None or request.intent == "switch":
        return True
    if goal.origin == "goal tool" or _only_gives_rules(request):
        return False
    if not turn.answered:
        return request.intent in ("order", "chore") or _is_long(request)
    if request.intent == "remark" and goal.step == turn.step and not expiry.is_delivered(turn):
        return _is_long(request)  # A short one answers the agent's question.
    if request.intent == "question":
        return not any(map(expiry.is_unfinished_todo, owed.owned_by(goal)))
    return True


def redirects(owed: ObligationState, answer: Request) -> bool:
    """Whether the answer to a question is a request of its own, typed in place of a choice."""
    is_free = owed.goal is None or owed.goal.origin != "goal tool"
    return is_free and answer.intent in ("order", "switch") and _is_long(answer)


def set_goal(owed: ObligationState, event: Event, request: Request) -> None:
    """Make a request the goal.

    A follow-up leaves its task in place beneath it. Any other request replaces both.
    """
    earlier = owed.live("goal")
    reply = owed.turn.reply
    text = request.gist
    if reply and request.intent == "assent":
        text = f"{text} → {_proposal_gist(reply.text)}"
    goal = owed.add("goal", text, event)
    if reply and (request.intent == "assent" or (request.agrees and dialogue.asks(reply.text))):
        goal.proposal = _closing_part(reply.text)
    if request.intent == "question":
        goal.origin = "question"
    if earlier and not goal.proposal and _is_follow_up(request):
        goal.part_of = earlier.pop(0).id
    for older in earlier:
        _replace(owed, older, goal, hands_over=bool(goal.proposal) or not owed.turn.answered)
    for skill in owed.live("skill"):
        if skill.step == event.step - 1:  # Some agents log it just before the prompt that calls it.
            skill.owner = goal.id


def reopen(owed: ObligationState) -> None:
    """The person says to carry on, so the goal was not met after all."""
    if goal := owed.goal:
        goal.status = "open"
        goal.decided_at = None
        goal.reason = ""


def take_goal_tool(owed: ObligationState, evidence: EvidenceState, event: Event) -> None:
    """Follow a goal set with the agent's own tool. It stands until that tool ends it."""
    goal = owed.goal
    if event.text.strip() and not (goal and bare_text(goal.text) == bare_text(event.text)):
        earlier = owed.live("goal")
        goal = owed.add("goal", event.text.strip(), event)
        for older in earlier:
            _replace(owed, older, goal, hands_over=True)
        if bare_text(event.text) not in bare_text(owed.turn.request):
            request = read_request(event.text)
            constraints.take_rules(owed, evidence, event, text=event.text, request=request)
    if goal is None:
        return
    reopen(owed)
    goal.origin = "goal tool"
    goal.shown_at = event.step
    if event.status is Status.OK:
        goal.origin = ""
        _meet(goal, event.step, "the agent marked it complete")
    elif event.status is Status.INTERRUPTED:
        expiry.call_off(owed, event.step)


def settle(owed: ObligationState, evidence: EvidenceState) -> None:
    """Bring every criterion up to date, and then the goal."""
    acceptance.settle(owed.live("acceptance"), evidence)
    goal = owed.goal
    turn = owed.turn
    if not goal or goal.status == "met" or goal.origin == "goal tool":
        return
    if not expiry.is_delivered(turn) or _is_in_doubt(owed, evidence, goal):
        return
    backed = any(claim.verdict == "supported" for claim in evidence.claims_at(turn.answered_at))
    reason = "reported done, with evidence" if backed else "answered; no check backs it"
    _meet(goal, turn.answered_at, reason if turn.changed_files else "answered")


def return_to_task(owed: ObligationState, evidence: EvidenceState) -> None:
    """Make the task the goal again once its follow-up is done.

    A question stays the goal until the next request.
    """
    goal = owed.goal
    if not goal or not goal.part_of or goal.origin == "question":
        return
    is_committed = evidence.committed_at > goal.step and dialogue.says("commit", goal.text)
    if is_committed or expiry.is_delivered(owed.turn):
        owed.close(goal, "superseded", goal.decided_at, OVER)
        settle(owed, evidence)


def phase(owed: ObligationState, evidence: EvidenceState) -> str:
    """The todo in hand, else what the latest steps were busy with."""
    since = owed.goal.step if owed.goal else 0
    for todo in owed.live("todo"):
        if todo.in_progress and todo.shown_at >= since:
            return todo.text
    turn = owed.turn
    if not turn.step:
        return ""
    if turn.answered:
        return "finished" if owed.goal and owed.goal.status == "met" else "waiting for the person"
    latest = evidence.latest
    if latest and latest.step > turn.step:
        if latest.outcome == "failed":
            return f"fixing failing {' and '.join(latest.about) or 'checks'}"
        if not latest.stale_at:
            return "verifying"
    return turn.activity or "exploring"


def _is_follow_up(request: Request) -> bool:
    """Whether a request makes sense only as part of the task before it."""
    if request.intent == "chore":
        return not dialogue.says("landing", request.gist)
    if request.intent == "remark" and dialogue.says("reaction", request.gist):
        return True
    if request.intent in ("order", "remark"):
        orders = request.orders or [request.gist]
        is_vague = not _is_long(request) and dialogue.says("points_back", orders[0])
        return is_vague or dialogue.says("still_wrong", request.gist)
    return request.intent == "question"


def _is_long(request: Request) -> bool:
    return len(request.gist.encode()) > _ASIDE_CHARS


def _only_gives_rules(request: Request) -> bool:
    said = [sentence.text for sentence in request.sentences]
    if not 0 < len(said) <= _RULE_SENTENCES:
        return False
    return all(is_permission(text) or opens_with_ban(text) for text in said)


def _is_in_doubt(owed: ObligationState, evidence: EvidenceState, goal: TrackedObligation) -> bool:
    """Whether the log shows that the work is not done, whatever the agent said."""
    turn = owed.turn
    for entry in owed.owned_by(goal):
        if expiry.is_unfinished_todo(entry) or (entry.status == "open" and entry.is_checkable):
            return True
    for claim in evidence.claims_at(turn.answered_at):
        if claim.verdict in UNBACKED and (claim.about != "done" or claim.verdict == "contradicted"):
            return True
    if any((rule.broken_at or 0) > turn.step for rule in owed.live("constraint")):
        return True
    latest = evidence.latest
    return bool(latest and latest.step >= goal.step and latest.outcome == "failed")


def _meet(goal: TrackedObligation, step: int | None, reason: str) -> None:
    goal.status = "met"
    goal.decided_at = step
    goal.reason = reason


def _replace(
    owed: ObligationState, earlier: TrackedObligation, goal: TrackedObligation, *, hands_over: bool
) -> None:
    if hands_over:
        for entry in owed.owned_by(earlier):
            entry.owner = goal.id
    if earlier.status == "met" and earlier.part_of:
        owed.close(earlier, "superseded", earlier.decided_at, OVER)
    elif earlier.status == "met":
        owed.retire(earlier)
    else:
        owed.close(earlier, "superseded", goal.step, "replaced by a later request")


def _closing_part(reply: str) -> str:
    """The end of a long reply, from the start of a paragraph or else of a line."""
    ending = reply[-_PROPOSAL_CHARS:]
    if ending == reply:
        return reply
    for boundary in ("\n\n", "\n", " "):
        skipped, _, rest = ending.partition(boundary)
        if len(skipped) < len(rest):
            return rest.lstrip("\n")
    return ending


def _proposal_gist(reply: str) -> str:
    """The last sentences of a reply, where an agent puts what it offers to do."""
    chosen: list[str] = []
    for sentence in reversed(sentences(reply[-_PROPOSAL_CHARS:])):
        if chosen and sum(map(len, chosen)) + len(sentence.text) > _PROPOSAL_GIST_CHARS:
            break
        chosen.insert(0, sentence.text)
    return one_line(" ".join(chosen), 2 * _PROPOSAL_GIST_CHARS)
