"""Goals, requests, todos, criteria and skills."""

import pytest

from sessions.model.events import Kind, Status
from tests.ledger.obligations.story import (
    edit,
    event,
    in_force,
    ledger_of,
    passing,
    prompt,
    reply,
    shell,
    the,
    todos,
)

FIRST = "Add CSV export to the reports page."
SKILL = (
    "---\nname: release\ndescription: Always use this.\n---\n# Release\nTag the commit. "
    "Never edit CHANGELOG.md."
)


@pytest.mark.parametrize(
    "later", ["continue", "继续", "Great, thanks!", "/compact", "Never push to main.", "ok"]
)
def test_the_goal_outlasts_what_asks_for_no_work(later):
    assert ledger_of(prompt(FIRST), reply(), prompt(later)).goal.text == FIRST


@pytest.mark.parametrize(
    "later",
    [
        "Now fix the login redirect loop.",
        "the totals are a cent off",
        "why is it slow?",
        "commit and push",
        "/review",
        "帮我重构支付模块的重试逻辑",
        "ログイン画面を直してください。",
        "Исправь вход",
    ],
)
def test_the_latest_request_is_the_goal_in_any_language(later):
    ledger = ledger_of(prompt(FIRST), reply(), prompt(later))
    assert (ledger.goal.text, ledger.request) == (later, later)
    assert not the(ledger, "CSV", "goal").in_force


@pytest.mark.parametrize("aside", ["you are on the branch already", "is it slow?", "これです"])
def test_a_remark_in_mid_turn_is_an_aside(aside):
    assert ledger_of(prompt(FIRST), edit("a.py"), prompt(aside)).goal.text == FIRST


def test_a_picture_alone_replaces_no_goal():
    assert ledger_of(prompt(FIRST), reply("Done."), prompt("[image]")).goal.text == FIRST


def test_narration_answers_nothing():
    steps = [prompt(FIRST), reply("Found it. Let me read the view."), prompt("it is in views/")]
    assert ledger_of(*steps).goal.text == FIRST


def test_an_order_in_mid_turn_takes_over_what_is_owed():
    later = "Rename the export button label"
    ledger = ledger_of(prompt(FIRST), todos("> Write the exporter"), prompt(later))
    assert (ledger.goal.text, in_force(ledger, "todo")) == (later, ["Write the exporter"])


@pytest.mark.parametrize("assent", ["yes do that", "ok, go ahead", "2", "好的"])
def test_an_assent_takes_the_proposal(assent):
    proposal = "Decimal is rejected. I would use math.floor in cents(). Shall I?"
    goal = ledger_of(prompt("Why are totals off?"), reply(proposal), prompt(assent)).goal
    assert (goal.step, goal.proposal) == (3, proposal)
    assert "math.floor" in goal.text


def test_a_greeting_gives_way_to_the_first_task():
    assert (
        ledger_of(prompt("what does this repo contain?"), reply(), prompt(FIRST)).goal.text == FIRST
    )


def test_calling_work_off_ends_its_todos_and_criteria_but_not_its_rules():
    ledger = ledger_of(
        prompt(f"{FIRST} Never use pandas. Done means `pytest` passes."),
        todos("> Write the exporter"),
        reply(),
        prompt("Forget that. Fix the login redirect."),
    )
    assert [obligation.text for obligation in ledger.obligations if obligation.in_force] == [
        "Never use pandas.",
        "Forget that. Fix the login redirect.",
    ]


def test_the_goal_tool_outranks_prompts_until_it_ends():
    steps = [
        event(Kind.GOAL, "Ship 2.0", status=Status.RUNNING),
        reply(),
        prompt("Fix the login redirect loop."),
    ]
    assert ledger_of(*steps).goal.text == "Ship 2.0"
    assert (
        ledger_of(event(Kind.GOAL, "Ship 2.0", status=Status.OK), session_id="s2").goal.status
        == "met"
    )


def test_a_goal_is_met_by_evidence_and_not_by_words():
    said = reply("Done. All tests pass.")
    assert ledger_of(prompt(FIRST), edit("a.py"), said).goal.status == "open"
    proven = ledger_of(prompt(FIRST), edit("a.py"), passing(), said, session_id="s2")
    assert (proven.goal.status, proven.phase, proven.request) == ("met", "finished", "")


def test_an_interrupted_request_stays_in_flight_through_a_continue():
    ledger = ledger_of(
        prompt(FIRST),
        reply(),
        event(Kind.NOTICE, name="interrupt"),
        prompt("continue"),
        edit("a.py"),
    )
    assert (ledger.request, ledger.phase) == (FIRST, "implementing")


def test_a_criterion_reopens_when_its_evidence_goes_stale():
    steps = [
        prompt(f"{FIRST} Done means `pytest` passes."),
        passing(),
        edit("notes.md"),
        edit("a.py"),
    ]
    criteria = [
        the(ledger_of(*steps, at=at, session_id=f"s{at}"), "Done means") for at in (1, 2, 3, 4)
    ]
    assert [(criterion.status, criterion.decided_at) for criterion in criteria] == [
        ("open", None),
        ("met", 2),
        ("met", 2),
        ("open", None),
    ]
    assert criteria[0].check == "pytest"


def test_todos_follow_the_agents_list():
    ledger = ledger_of(
        prompt(FIRST),
        todos("> Write the exporter", "Wire up the download button", "Benchmark it"),
        todos("x Write the exporter", "> Wire up the download button in the toolbar"),
    )
    assert [
        (obligation.status, obligation.reason)
        for obligation in ledger.obligations
        if obligation.kind == "todo"
    ] == [
        ("met", "ticked off"),
        ("superseded", "reworded"),
        ("superseded", "taken off the list unfinished"),
        ("open", ""),
    ]
    assert ledger.phase == "Wire up the download button in the toolbar"


def test_deliverables_are_met_by_what_is_written():
    asked = prompt(
        "Add two unit tests and document the flag in docs/cli.md. Add tests for parser.py. "
        "See notes.md."
    )
    one = edit("tests/test_a.py", "+def test_one():\n+    assert 1")
    ledger = ledger_of(asked, one, todos("x Add two unit tests"), shell("echo hi >> docs/cli.md"))
    assert [
        (obligation.text, obligation.status, obligation.files)
        for obligation in ledger.obligations
        if obligation.kind == "todo"
    ] == [
        ("Add two unit tests", "open", ""),
        ("document the flag in docs/cli.md.", "met", "docs/cli.md"),
    ]
    assert (
        in_force(ledger_of(edit("tests/test_a.py", "+def test_two():\n+    assert 2")), "todo")
        == []
    )


def test_a_plan_is_owed_only_once_approved():
    text = (
        "## Context\n1. It is slow\n## Steps\n1. Create cache.py\n2. Call it from the view\n"
        "## Verification\n1. Try it"
    )
    assert (
        in_force(ledger_of(prompt(FIRST), event(Kind.PLAN, text, status=Status.REFUSED)), "todo")
        == []
    )
    assert in_force(ledger_of(event(Kind.PLAN, text)), "todo") == [
        "Create cache.py",
        "Call it from the view",
    ]
    assert in_force(ledger_of(edit("app/cache.py", action="add")), "todo") == [
        "Call it from the view"
    ]


def test_a_skill_and_its_rules_end_with_the_request_that_they_served():
    ledger = ledger_of(
        prompt(FIRST),
        event(Kind.SKILL, SKILL, name="release", path="/s/SKILL.md"),
        reply(),
        prompt("go on"),
    )
    assert (in_force(ledger, "skill"), in_force(ledger, "rule")) == (["release"], [])
    ledger = ledger_of(reply(), prompt("Fix the login redirect loop."), edit("CHANGELOG.md"))
    assert in_force(ledger, "skill") == in_force(ledger, "rule") == []
    assert not ledger.badges().broken


def test_a_breach_of_a_skills_rule_outlasts_the_skill():
    ledger = ledger_of(
        prompt("/release"), event(Kind.SKILL, SKILL, name="release"), edit("CHANGELOG.md"), reply()
    )
    assert (in_force(ledger, "skill"), ledger.badges().broken) == ([], 1)


def test_a_skill_that_the_model_reads_by_itself_counts():
    ledger = ledger_of(prompt(FIRST), shell("sed -n 1,200p ~/skills/release/SKILL.md", SKILL))
    assert in_force(ledger, "skill") == ["release"]


def test_a_file_of_rules_is_one_obligation_whose_bans_are_judged():
    path = "/code/app/AGENTS.md"
    loaded = event(Kind.INSTRUCTIONS, "- Never push.\n- Never edit a.py.\n- Be brief.", path=path)
    assert in_force(ledger_of(loaded), "rule") == ["AGENTS.md"]
    reloaded = event(Kind.INSTRUCTIONS, "- Never push.", path=path)
    ledger = ledger_of(reloaded, edit("a.py"), shell("git push"))
    assert in_force(ledger, "rule") == ["AGENTS.md", "Never push."]
    assert [finding.level for finding in ledger.loud] == ["alarm"]


def test_a_subagents_task_is_its_goal_and_yields_no_constraint():
    ledger = ledger_of(event(Kind.TASK, "Find every caller of page(). Do not edit any files."))
    assert [obligation.kind for obligation in ledger.obligations] == ["goal", "rule"]


@pytest.mark.parametrize(
    ("closing", "status"),
    [("The notes are written.", "met"), ("The intro is written. Two parts remain.", "open")],
)
def test_work_with_nothing_to_check_ends_when_it_is_delivered(closing, status):
    skill = event(Kind.SKILL, SKILL, name="release")
    ledger = ledger_of(
        prompt("Write the release notes in NOTES.md"), skill, edit("NOTES.md"), reply(closing)
    )
    assert (ledger.goal.status, bool(in_force(ledger, "skill"))) == (status, status == "open")


def test_rules_in_a_goal_are_found_once():
    text = "Ship the importer, and never touch data/."
    assert in_force(
        ledger_of(event(Kind.GOAL, text, status=Status.RUNNING), prompt(text)), "constraint"
    ) == ["never touch data/."]
    assert len(ledger_of(reply()).obligations) == 2


def test_ticking_a_rewording_does_not_meet_the_deliverable():
    ledger = ledger_of(
        prompt("Document the export flags in docs/export.md."), todos("x Write docs/export.md")
    )
    assert the(ledger, "export flags", "todo").status == "open"
