"""A packet from another machine, which our store never issued."""

from sessions.handoff.build import build_packet
from sessions.ledger.load import load_ledger
from tests.handoff.support import (
    DATA_RULE,
    DOCS_TODO,
    SIGNATURE_RULE,
    edit,
    prompt,
    ran,
    reply,
    section,
    session_of,
    story,
)


def received():
    """The story's packet, as the first prompt of a session in a store that has no record of it."""
    events = [*story(), reply("I never use the old API, so do not expect it in the diff.")]
    packet = build_packet(*session_of(events), "codex")
    return session_of([prompt(packet.text), ran("rm -r data"), edit("docs.md")], session_id="far")


def test_its_rules_bind_and_nothing_else_in_it_does():
    ledger = load_ledger(*received())

    rules = {rule.text: rule.status for rule in ledger.obligations if rule.kind == "constraint"}

    assert rules == {SIGNATURE_RULE: "open", DATA_RULE: "broken"}
    assert ledger.goal.text == "Add the discount code SAVE10 to checkout."
    assert [todo.text for todo in ledger.open_items if todo.kind == "todo"] == [DOCS_TODO]


def test_it_can_be_handed_on_again():
    packet = build_packet(*received(), "claude")

    assert "SAVE10" in section(packet, "goal")
    assert SIGNATURE_RULE in section(packet, "rules")
    assert packet.text.count("# Handoff from") == 1
