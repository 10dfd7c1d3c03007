"""An obligation lasts while something shows that it is still owed."""

import pytest

from sessions.language.criteria import read_criterion
from sessions.model.events import Kind
from tests.ledger.findings.support import failing
from tests.ledger.obligations.story import (
    edit,
    event,
    in_force,
    ledger_of,
    passing,
    prompt,
    reply,
    shell,
    todos,
)

ASK = "Add CSV export to the reports page."
NEXT = "Fix the login redirect loop."
PLAN = "## Steps\n1. Add an exporter\n2. Call it from the view"


@pytest.mark.parametrize(
    ("ending", "is_owed"),
    [
        ([], True),
        ([reply("The exporter is in. The view remains to be done.")], True),
        ([reply("Now let me wire up the view.")], True),
        ([reply("Both are in place.")], False),
        ([reply("Both are in place. Shall I commit?"), prompt(NEXT)], False),
        ([shell("git commit -am export")], False),
    ],
)
def test_a_plans_steps_end_with_the_report_or_the_commit(ending, is_owed):
    ledger = ledger_of(prompt(ASK), event(Kind.PLAN, PLAN), edit("export.py"), *ending)
    assert bool(in_force(ledger, "todo")) == is_owed


def test_the_agents_own_list_and_an_unwritten_file_stay_owed():
    asked = prompt(f"{ASK} Document it in docs/export.md.")
    ledger = ledger_of(asked, todos("Add paging"), edit("a.py"), reply("Done."), prompt(NEXT))
    assert in_force(ledger, "todo") == ["Document it in docs/export.md.", "Add paging"]


@pytest.mark.parametrize(
    ("checks", "is_owed"),
    [([failing()], True), ([], True), ([passing()], False), ([passing(), edit("b.py")], False)],
)
def test_a_criterion_outlasts_its_turn_only_if_it_fails_or_never_ran(checks, is_owed):
    asked = prompt(f"{ASK} Done means `pytest` passes.")
    ledger = ledger_of(asked, edit("a.py"), *checks, reply(), prompt(NEXT), edit("login.py"))
    assert bool(in_force(ledger, "acceptance")) == is_owed


def test_the_whole_suite_meets_a_criterion_about_a_part_of_it():
    asked = prompt(f"{ASK} Done means `pytest tests/test_export.py` passes.")
    assert in_force(ledger_of(asked, edit("a.py"), passing()), "acceptance") == []


@pytest.mark.parametrize(
    ("later", "binds"), [("Why one module?", True), ("yes", False), ("Good. Now build it.", False)]
)
def test_a_limit_for_one_turn_outlasts_only_questions(later, binds):
    asked = prompt("Plan the export. Plan only, don't change anything yet.")
    ledger = ledger_of(asked, reply("One new module. Shall I?"), prompt(later))
    assert bool(in_force(ledger, "constraint")) == binds


@pytest.mark.parametrize("follow_up", ["commit and push", "make it bold", "hmm, wrong column"])
def test_a_follow_up_gives_the_goal_back_to_its_task(follow_up):
    steps = [prompt(ASK), edit("a.py"), reply(), prompt(follow_up), edit("a.py", "+c"), reply()]
    in_flight = ledger_of(*steps, at=5)
    assert (in_flight.goal.text, in_flight.goal.part_of) == (follow_up, in_flight.obligations[0].id)
    assert ledger_of(*steps, session_id="s2").goal.text == ASK


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("Done means `pytest` and `ruff check .` pass.", ["pytest", "ruff check ."]),
        ("Make sure `pytest` passes before anyone runs `./deploy.sh prod`.", ["pytest"]),
        ("`npm test` must pass without `./reset-db.sh`.", ["npm test"]),
        ("Before you run `./deploy.sh`, `make test` must pass.", ["make test"]),
        ("Instead of `./ci.sh`, make sure `cargo test` passes.", ["cargo test"]),
        ("运行 `./deploy.sh` 之前，`pytest` 必须通过。", ["pytest"]),
    ],
)
def test_a_criterion_requires_only_its_own_commands(text, commands):
    assert read_criterion(text).commands == commands


@pytest.mark.parametrize(("later_tasks", "is_owed"), [(2, True), (3, False)])
def test_a_list_that_the_agent_left_behind_lapses(later_tasks, is_owed):
    steps = [prompt(ASK), todos("Add paging"), edit("a.py"), reply()]
    for number in range(later_tasks):
        steps += [prompt(f"Add report number {number}."), edit("b.py"), reply()]
    assert bool(in_force(ledger_of(*steps, prompt(NEXT)), "todo")) == is_owed
