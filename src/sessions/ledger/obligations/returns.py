"""Takes the work back, when the person returns to a session that was handed on."""

from msgspec.structs import replace

from sessions.effects.file_kinds import is_code
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations.inheritance import inherit
from sessions.ledger.obligations.state import ObligationState
from sessions.model.events import Event
from sessions.model.ledger import Ledger, ObligationStatus


def take_back(
    owed: ObligationState, evidence: EvidenceState, ledger: Ledger, heir: str, event: Event
) -> None:
    """What ended in the session `heir` ends here too, and what it still owed is owed here."""
    for touch in ledger.files:  # The checks that ran here say nothing of the code as it is now.
        if is_code(touch.path):
            evidence.records.change(touch.path, event.step, "")
    theirs = {obligation.id: obligation for obligation in ledger.obligations}
    for entry in owed.live():
        other = theirs.get(entry.id)
        if other and entry.in_force and not other.in_force:
            status: ObligationStatus = "met" if other.status == "met" else "superseded"
            owed.close(entry, status, event.step, f"{other.reason or status}, in another session")
    turn = owed.turn
    goal = owed.goal
    # A hook may bring the news just after the person's own prompt, whose request stands.
    if goal and goal.in_force and goal.id not in theirs and not event.by_user:
        others = [obligation for obligation in ledger.obligations if obligation.kind != "goal"]
        inherit(owed, evidence, replace(ledger, obligations=others), origin=heir, event=event)
        owed.turn = turn
    else:
        inherit(owed, evidence, ledger, origin=heir, event=event)
