"""The rules and todos of a packet that another machine issued."""

from sessions.language.rules import rules_in
from sessions.ledger.evidence.state import EvidenceState
from sessions.ledger.obligations import constraints
from sessions.ledger.obligations.state import ObligationState
from sessions.model.events import Event
from sessions.model.foreign_packet import Orders


def take_orders(
    owed: ObligationState, evidence: EvidenceState, event: Event, orders: Orders
) -> None:
    """The other machine found these rules in their context, so each binds even if we see none."""
    held = {entry.text for entry in owed.live("constraint", "acceptance")}
    goal_id = owed.goal.id if owed.goal else ""
    for item in orders.rules:
        found = [(rule.text, rule.acceptance) for rule in rules_in(item)]
        for text, is_criterion in found or [(item, False)]:
            if text not in held:
                entry = owed.add("acceptance" if is_criterion else "constraint", text, event)
                entry.owner = goal_id if is_criterion else ""
                constraints.follow(owed, evidence, entry)
    for text in orders.todos:
        owed.add("todo", text, event, origin="todo tool").owner = goal_id
