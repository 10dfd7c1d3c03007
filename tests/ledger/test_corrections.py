"""The person dismisses findings, ticks todos, sets the goal and closes a session."""

import pytest

from tests.ledger.findings.support import failing
from tests.ledger.obligations.story import ROOT, edit, prompt, reply, todos
from tests.support import stored


@pytest.fixture
def ledger(cli):
    steps = [
        prompt("Fix the cart total. Never edit schema.sql."),
        todos("Write the docs"),
        edit("schema.sql"),
        failing(),
        reply("All tests pass."),
    ]
    stored(steps, cwd=ROOT)
    return lambda: cli("ledger", "s1", "--json").json


def kinds(ledger):
    return [finding["kind"] for finding in ledger()["findings"] if finding["level"] == "alarm"]


def id_of(ledger, text):
    return next(entry["id"] for entry in ledger()["obligations"] if entry["text"] == text)


def test_several_findings_are_dismissed_and_brought_back(cli, ledger):
    ids = [finding["id"] for finding in ledger()["findings"]]
    assert len(cli("dismiss", *ids, "--session", "s1", "--json").json) == len(ids)
    assert ledger()["findings"] == []
    cli("dismiss", "--kind", "false-claim", "--session", "s1", "--undo")
    assert kinds(ledger) == ["false-claim"]


def test_dismissing_a_rule_takes_its_alarm_with_it(cli, ledger):
    cli("dismiss", id_of(ledger, "Never edit schema.sql."))
    assert kinds(ledger) == ["false-claim"]


def test_a_todo_is_ticked_and_a_rule_is_not(cli, ledger):
    def status():
        return next(entry["status"] for entry in ledger()["obligations"] if entry["kind"] == "todo")

    cli("tick", id_of(ledger, "Write the docs"))
    assert status() == "met"
    cli("tick", id_of(ledger, "Write the docs"), "--undo")
    assert status() == "open"
    assert "is a rule" in cli("tick", id_of(ledger, "Never edit schema.sql.")).err


def test_the_persons_goal_holds_until_the_next_request(cli, ledger):
    assert cli("goal", "Round to cents", "--session", "s1").out == "Round to cents\n"
    assert "Round to cents" in cli("handoff", "s1", "--print").out
    stored([prompt("Add paging to the orders list.")], cwd=ROOT)
    assert cli("goal", "--session", "s1").out == "Add paging to the orders list.\n"


def test_closing_ends_what_was_open_and_keeps_the_rules(cli, ledger):
    cli("close", "s1")
    in_force = [entry for entry in ledger()["obligations"] if entry["status"] in ("open", "broken")]
    assert (ledger()["findings"], [entry["kind"] for entry in in_force]) == ([], ["constraint"])
    cli("close", "s1", "--undo")
    assert kinds(ledger) == ["broken-rule", "false-claim"]
