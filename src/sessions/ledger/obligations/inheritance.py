"""Takes over what another session still owed, after a handoff or a fork."""

from sessions.ledger.corrections import PIN
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations import constraints, todos
from sessions.ledger.obligations.state import RULES, CurrentTurn, ObligationState, TrackedObligation
from sessions.model.events import Event
from sessions.model.ledger import Ledger


def inherit(
    owed: ObligationState, evidence: EvidenceState, ledger: Ledger, origin: str, event: Event
) -> None:
    """Ids stay the same.

    Verdicts do not come along: a rule binds afresh, and a criterion needs new evidence.
    """
    held = {entry.text for entry in owed.live()}
    goal = ledger.goal
    owners = {}
    for obligation in ledger.obligations:
        reopens = (
            obligation.kind == "acceptance"
            and obligation.status == "met"
            and (obligation.source == PIN or (goal and obligation.step >= goal.step))
        )
        if (
            not (obligation.in_force or reopens)
            or obligation.id in owed.entries
            or obligation.text in held
        ):
            continue
        entry = TrackedObligation(
            id=obligation.id,
            kind=obligation.kind,
            text=obligation.text,
            step=event.step,
            line=event.line,
            source=obligation.source,
            part_of=obligation.part_of,
            proposal=obligation.proposal,
            in_progress=obligation.in_progress,
            inherited_from=obligation.inherited_from or origin,
            check=obligation.check,
            files=obligation.files,
            count=obligation.count,
            tests=obligation.tests,
            shown_at=event.step,
        )
        owed.enter(entry)
        if entry.kind == "skill":
            owners[entry.source] = entry.id
        if entry.kind in ("skill", "todo", "acceptance") or entry.source == "plan":
            entry.owner = goal.id if goal else ""
        if entry.kind == "todo":
            todos.inherit_progress(entry, obligation.reason)
        elif entry.kind in RULES:
            entry.owner = owners.get(entry.source, entry.owner)
            constraints.follow(owed, evidence, entry)
    owed.turn = CurrentTurn(request=ledger.request, step=event.step, answered=False)
