"""How obligations end. One lasts while something in the log shows that it is still owed."""

from sessions.effects.bans import is_freeze
from sessions.language import dialogue
from sessions.language.intent import Request
from sessions.language.lifting import is_standing
from sessions.ledger.corrections import PIN
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations import acceptance, rule_files
from sessions.ledger.obligations.state import CurrentTurn, ObligationState, TrackedObligation
from sessions.model.events import Event
from sessions.model.ledger import OVER

_TASKS_TO_LEAVE_LIST = 3  # Agents often forget to tick their last items.
_TASKS_TO_ABANDON = 12


def is_delivered(turn: CurrentTurn) -> bool:
    """Whether the turn ended on a report, and not on a question or on work that remains."""
    if not turn.answered or turn.reply is None or dialogue.says("unfinished", turn.closing_words):
        return False
    # After the work, a question is only an offer of more.
    return turn.changed_files or not dialogue.asks(turn.closing_words)


def is_unfinished_todo(entry: TrackedObligation) -> bool:
    """Whether the agent's own list, or a file or test that was never written, shows it open."""
    shown = entry.origin == "todo tool" or entry.awaited or entry.tests_due
    return entry.kind == "todo" and entry.status == "open" and bool(shown)


def move_on(owed: ObligationState, evidence: EvidenceState, event: Event, request: Request) -> None:
    """The person makes a new request."""
    turn = owed.turn
    if request.intent == "switch":
        call_off(owed, event.step)
    elif turn.answered and (turn.changed_files or not dialogue.asks(turn.closing_words)):
        if turn.changed_files:
            owed.tasks_done = [*owed.tasks_done, turn.step][-_TASKS_TO_ABANDON:]
        for entry in _served(owed):
            if entry.kind == "skill" and entry.step == event.step - 1:
                continue  # It is logged just before the prompt that calls for it.
            if not _is_still_owed(owed, evidence, entry):
                _end(owed, entry, event.step, OVER)
            elif _is_abandoned(owed, entry):
                _end(owed, entry, event.step, "the work has long moved on")


def call_off(owed: ObligationState, step: int) -> None:
    """The work in hand is abandoned, with all that served it. Standing rules stay."""
    for entry in _served(owed):
        _end(owed, entry, step, "its request was called off")
    for goal in owed.live("goal"):
        _end(owed, goal, step, "called off")


def end_limits(owed: ObligationState, event: Event, request: Request, *, answered: bool) -> None:
    """End the limits, such as "plan only", that were for one turn.

    They outlast questions on the plan.
    """
    if not answered or request.intent in ("question", "courtesy"):
        return
    for entry in owed.live("constraint"):
        if entry.source != PIN and entry.step < event.step and _is_for_one_turn(entry):
            _end(owed, entry, event.step, "its turn is over")


def seemingly_over(owed: ObligationState, evidence: EvidenceState) -> list[TrackedObligation]:
    """What served work that is delivered or committed. The person may yet say to carry on."""
    delivered = is_delivered(owed.turn)
    changed_at = evidence.said.changed_at
    committed = evidence.committed_at > changed_at
    over = []
    for entry in _served(owed):
        in_commit = committed and entry.step < changed_at and entry.kind != "skill"
        if not entry.in_force or not (delivered or in_commit):
            continue
        if entry.is_checkable and not in_commit:
            continue  # Until then it is judged by its check.
        if not _is_still_owed(owed, evidence, entry):
            over.append(entry)
    return over


def end_what_is_over(owed: ObligationState, evidence: EvidenceState) -> None:
    step = owed.turn.answered_at if owed.turn.answered else evidence.committed_at
    for entry in seemingly_over(owed, evidence):
        _end(owed, entry, step, OVER)


def _served(owed: ObligationState) -> list[TrackedObligation]:
    """The obligations that came with a piece of work, and not for good."""
    return [
        entry
        for entry in owed.live("todo", "skill", "acceptance", "constraint", "rule")
        if entry.kind in ("todo", "skill") or (entry.owner and entry.origin != "line")
        if entry.source != PIN
    ]


def _is_still_owed(
    owed: ObligationState, evidence: EvidenceState, entry: TrackedObligation
) -> bool:
    if entry.kind == "todo":
        # A plan names files loosely, and a step that the log does not show may have written one.
        unseen = entry.source == "plan" and (
            not entry.files or evidence.work.opaque_at > entry.step
        )
        return is_unfinished_todo(entry) and not unseen
    if not entry.is_checkable:
        return False
    siblings = (todo for todo in owed.live("todo") if todo.owner == entry.owner)
    if any(_is_still_owed(owed, evidence, todo) for todo in siblings):
        return True
    return entry.status == "open" and acceptance.is_unmet(entry, evidence)


def _is_abandoned(owed: ObligationState, entry: TrackedObligation) -> bool:
    """Whether so many later tasks were finished that nobody is coming back to it."""
    later = [step for step in owed.tasks_done if step > entry.shown_at]
    return len(later) >= (
        _TASKS_TO_LEAVE_LIST if entry.origin == "todo tool" else _TASKS_TO_ABANDON
    )


def _is_for_one_turn(entry: TrackedObligation) -> bool:
    if is_standing(entry.text):
        return False
    return any(map(is_freeze, entry.bans)) or dialogue.says("one_turn", entry.text)


def _end(owed: ObligationState, entry: TrackedObligation, step: int | None, reason: str) -> None:
    if entry.kind == "skill":
        rule_files.end_skill(owed, entry, step, reason)
    elif entry.status == "open":
        owed.close(entry, "superseded", step, reason)
    else:
        owed.retire(entry)
