"""The goal in force, the request in flight and the phase, as prompts come and turns end."""

import re

from sessions.effects.file_kinds import is_code
from sessions.language.intent import Request, read_request
from sessions.language.mentions import paths_in
from sessions.language.rules import rules_in
from sessions.language.sentences import sentences
from sessions.language.similarity import is_prohibition, share, squeezed, terms
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations import acceptance, constraints, lifting, rule_files, todos
from sessions.ledger.obligations.state import ObligationState, TrackedObligation, Turn
from sessions.model.events import Event, Kind, Status
from sessions.model.ledger import ALARMS

REQUEST_CHARS = 4000
_OVER = "its request is over"
_PLAN_CHARS = 600  # A prompt of this length that opens by speaking of a plan holds one.
_PLAN = re.compile(
    r"(?i)\b(?:implement|execute|follow|carry out)\b.*\bplan\b|(?:^|\n)#.*\bplan\b|计划|計劃|計畫"
)
_HOUSEKEEPING = re.compile(
    r"/(?:compact|model|effort|config|rename|resume|login|mcp|plugin|permissions|export|theme|fast|goal|usage|cost"
    r"|context|status|help|branch|fork)(?!\S)"
)
_BARE_COMMAND = re.compile(rf"/[\w:-]+\s*$|{_HOUSEKEEPING.pattern}")
_ASKING = re.compile(r"[?？]\W*$|\blet me know\b")
_UNFINISHED = re.compile(
    rf"(?i){_ASKING.pattern}|\b(?:remain(?:s|ing)?|next (?:up|i|step is)|still (?:need|to)|not yet)\b|还剩|剩下|尚未"
)


def take_prompt(book: ObligationState, proof: EvidenceState, event: Event, text: str) -> None:
    """Also a subagent's task, and the note that came with a handoff."""
    if not text.strip():
        return
    if _BARE_COMMAND.match(text):
        book.turn.command = text.split()[0]
        if not _HOUSEKEEPING.match(text):  # It may load a skill, which serves it and not the goal.
            book.turn.serves_goal &= not book.turn.answered
            lifting.lift_rules(book, event, read_request(text), "")
        return
    request = read_request(text)
    previous = book.turn
    _move_goal(book, proof, event, request)
    _begin_turn(book, event, text, request)
    lifting.lift_rules(book, event, request, previous.closing_words if request.agrees else "")
    constraints.take_rules(
        book, proof, event, text, request, "task" if event.kind is Kind.TASK else ""
    )
    planned = len(text) > _PLAN_CHARS and bool(_PLAN.search(text, 0, 200))
    todos.take_deliverables(
        book, event, request.sentences, "plan" if planned and book.turn.serves_goal else "prompt"
    )


def take_answer(book: ObligationState, proof: EvidenceState, event: Event) -> None:
    request = read_request(event.text)
    lifting.lift_rules(
        book, event, request, "" if is_prohibition(event.text) else f"{event.name} ; {event.text}"
    )
    constraints.take_rules(book, proof, event, event.text, request)


def take_plan(book: ObligationState, event: Event) -> None:
    """A plan binds once it is approved. Its words are the agent's, so its rules are of kind "rule"."""
    if event.status is not Status.OK:
        book.turn.activity = "planning"
        return
    lifting.lift_freezes(book, event.step)
    book.turn.named += paths_in(event.text)[:100]
    for entry in book.live("todo", "rule"):
        if entry.source == "plan" and entry.in_force:
            book.close(entry, "superseded", event.step, "replaced by a later plan")
    parsed = sentences(event.text)
    todos.take_deliverables(book, event, parsed, "plan")
    for rule in rules_in(event.text, document=True, parsed=parsed)[: todos.MAX_ITEMS]:
        entry = book.add("rule", rule.text, event, source="plan")
        entry.owner = book.goal.id if book.goal else ""


def take_goal(book: ObligationState, proof: EvidenceState, event: Event) -> None:
    """A goal set with the agent's own tool stands until that tool ends it."""
    goal = book.goal
    if event.text.strip() and not (goal and squeezed(goal.text) == squeezed(event.text)):
        if goal:
            settle(book, proof)
            _end_goal(book, goal, event.step, abandoned=False, heir=True)
        earlier = goal
        goal = book.add("goal", event.text.strip(), event)
        for entry in book.owned_by(earlier) if earlier else ():
            entry.owner = goal.id
        if squeezed(event.text) not in squeezed(book.turn.request):
            constraints.take_rules(book, proof, event, event.text, read_request(event.text))
    if goal:
        goal.origin = "goal tool"
        goal.shown_at = event.step
        goal.status = "open"
        goal.decided_at = None
        if event.status is Status.OK:
            goal.origin = ""
            goal.status = "met"
            goal.decided_at = event.step
            goal.reason = "the agent marked it complete"
        elif event.status is Status.INTERRUPTED:
            _end_goal(book, goal, event.step, abandoned=True)


def take_notice(book: ObligationState, event: Event) -> None:
    turn = book.turn
    if event.name == "clear":
        if book.goal:
            _end_goal(book, book.goal, event.step, abandoned=True)
        book.turn = Turn()
    elif event.name == "interrupt" and turn.step:
        turn.answered = False
        turn.activity = "interrupted"


def settle(book: ObligationState, proof: EvidenceState) -> None:
    """Bring every criterion up to date, and then the goal."""
    acceptance.settle(book.live("acceptance"), proof)
    _settle_goal(book, proof)


def _settle_goal(book: ObligationState, proof: EvidenceState) -> None:
    """A goal is met when the evidence agrees with the agent that it is."""
    goal = book.goal
    turn = book.turn
    if not goal or goal.origin == "goal tool" or not (turn.answered and turn.serves_goal):
        return
    owned = [entry for entry in book.owned_by(goal) if entry.kind in ("todo", "acceptance")]
    if any(
        entry.status == "open" and _is_decidable(entry) for entry in owned
    ) or _UNFINISHED.search(turn.closing_words):
        return
    verdicts = {claim.verdict for claim in proof.claims[-20:] if claim.step == turn.answered_at}
    broke = any(
        entry.status == "broken" and (entry.broken_at or 0) > turn.step
        for entry in book.live("constraint")
    )
    latest = proof.latest
    if (
        broke
        or verdicts & ALARMS
        or (latest and latest.step >= goal.step and latest.outcome == "failed")
    ):
        return
    if "supported" in verdicts:
        reason = "reported done, with evidence"
    elif any(entry.kind == "todo" and entry.status == "met" for entry in owned) and _has_delivered(
        book, proof, goal
    ):
        reason = "all its todos are closed"
    else:
        return
    goal.status = "met"
    goal.decided_at = turn.answered_at
    goal.reason = reason


def _has_delivered(book: ObligationState, proof: EvidenceState, goal: TrackedObligation) -> bool:
    """Closed todos finish a goal that they were all about, or that left no code unchecked."""
    if any(entry.origin == "todo tool" for entry in book.owned_by(goal)):
        return True
    return not any(touch.step > goal.step and is_code(touch.path) for touch in proof.files.values())


def over(book: ObligationState) -> list[TrackedObligation]:
    """What served a request that is finished. It stays in the book, in case the person says to carry on."""
    goal = book.goal
    turn = book.turn
    if not turn.answered or _ASKING.search(turn.closing_words):
        return []
    met = goal.id if goal and goal.status == "met" else None
    skills = {skill.id for skill in book.live("skill") if skill.owner in ("", met)}
    served = (
        each
        for each in book.live("skill", "rule", "todo")
        if each.in_force and not _is_decidable(each)
    )
    return [
        each for each in served if each.id in skills or each.owner in skills or each.owner == met
    ]


def end_what_is_over(book: ObligationState) -> None:
    for entry in over(book):
        book.close(entry, "superseded", book.turn.answered_at, _OVER)


def phase(book: ObligationState, proof: EvidenceState) -> str:
    """The todo in hand, else what the latest steps were busy with."""
    since = book.goal.step if book.goal else 0
    if current := next(
        (entry for entry in book.live("todo") if entry.in_progress and entry.shown_at >= since),
        None,
    ):
        return current.text
    turn = book.turn
    if turn.answered:
        return (
            ""
            if not turn.step
            else "finished"
            if book.goal and book.goal.status == "met"
            else "waiting for the person"
        )
    latest = proof.latest if proof.latest and proof.latest.step > turn.step else None
    if latest and latest.outcome == "failed":
        return f"fixing failing {' and '.join(latest.about) or 'checks'}"
    return "verifying" if latest and not latest.stale_at else turn.activity or "exploring"


def _is_decidable(entry: TrackedObligation) -> bool:
    return bool(
        entry.origin == "todo tool"
        or entry.awaited
        or entry.tests_due
        or entry.check
        or entry.about
    )


def _move_goal(book: ObligationState, proof: EvidenceState, event: Event, request: Request) -> None:
    if goal := book.goal:
        acceptance.settle(
            [each for each in book.live("acceptance") if each.owner == goal.id], proof
        )
        _settle_goal(book, proof)
    if goal and not _replaces(book, goal, request):
        if goal.status == "met" and request.intent in ("addition", "assent"):
            goal.status = "open"
            goal.decided_at = None
            goal.reason = ""
        return
    if goal:
        _end_goal(book, goal, event.step, abandoned=request.intent == "switch")
    if len(terms(request.gist)) > 1 and request.intent != "assent":
        entry = book.add("goal", request.gist, event)
        entry.origin = "" if request.intent in ("task", "switch", "addition") else "opening"


def _replaces(book: ObligationState, goal: TrackedObligation, request: Request) -> bool:
    if request.intent == "switch":
        return True
    if request.intent != "task" or goal.origin == "goal tool":
        return False
    if goal.status == "met" or goal.origin == "opening":
        return True
    if not book.turn.answered and book.turn.activity != "interrupted":
        return False  # Typed while the agent was at work: it steers.
    unfinished = [
        each
        for each in book.owned_by(goal)
        if each.kind == "todo" and each.status == "open" and _is_decidable(each)
    ]
    if not unfinished:
        return True
    return (
        share(
            terms(request.gist), terms(goal.text).union(*(terms(each.text) for each in unfinished))
        )
        < 0.2
    )


def _end_goal(
    book: ObligationState, goal: TrackedObligation, step: int, abandoned: bool, heir: bool = False
) -> None:
    """What can be seen to be unfinished stays owed, unless the person called it off."""
    reason = "its request was called off" if abandoned else _OVER
    for entry in [] if heir else list(book.owned_by(goal)):
        if entry.kind == "skill":
            rule_files.end_skill(book, entry, step, reason)
        elif entry.status != "open":
            book.retire(entry)
        elif abandoned or (entry.kind != "acceptance" and not _is_decidable(entry)):
            book.close(entry, "superseded", step, reason)
    if goal.status == "met":
        book.retire(goal)
    else:
        book.close(
            goal, "superseded", step, "called off" if abandoned else "replaced by a later request"
        )


def _begin_turn(book: ObligationState, event: Event, text: str, request: Request) -> None:
    previous = book.turn
    goal = book.goal
    carries_on = request.intent in ("assent", "addition") or not previous.answered
    new_goal = bool(goal and goal.step == event.step)
    follows_up = request.intent == "assent" or (
        request.intent != "task" and _ASKING.search(previous.closing_words)
    )
    if previous.answered and not follows_up:
        for skill in book.live("skill"):
            if not skill.owner and skill.step == event.step - 1 and goal:
                skill.owner = (
                    goal.id
                )  # Some agents log a skill just before the prompt that calls for it.
            elif not skill.owner or (goal and goal.status == "met"):
                rule_files.end_skill(book, skill, event.step, _OVER)
    resumes = request.intent == "assent" and not previous.answered
    book.turn = Turn(
        request=previous.request if resumes else text[:REQUEST_CHARS],
        step=event.step,
        serves_goal=new_goal or (previous.serves_goal if carries_on else request.intent != "chore"),
        answered=False,
        allowed=previous.allowed if carries_on and request.intent != "addition" else set(),
        named=[
            path
            for each in request.sentences[:60]
            for path in paths_in(each.text)
            if not is_prohibition(each.text)
        ],
    )
