"""Two tasks in one session, with three compactions (one mid-turn), two resumes and a subagent."""

import sys

import pytest

from tests.live import story
from tests.live.steps import Delegate, Edit, Overflow, Plan, Read, Say, Shell, UseSkill, Write

pytestmark = pytest.mark.live

SKILL_RULE = "Always begin the notes with the date."
SKILL = (
    "---\nname: release-notes\ndescription: Writes release notes.\n---\n\n# Release notes\n\n"
    f"{SKILL_RULE}\n"
)
FIRST_TASK = "Write the release notes for version 2 in NOTES.md."
STANDING = (story.SIGNATURE_RULE, "Never delete the data/ directory.")
LIFTED = "Do not edit tests/test_cart.py."
SECOND_TASK = "Add the discount code SAVE10 to checkout."
CRITERION = f"Done means `{story.CHECK}` passes."
IMPLEMENT, _, DOCUMENT = story.TODOS
SUMMARY = "Some work on the shop has been going on."


def play(agent):
    story.write_files(agent.project, {f"{agent.skills}/release-notes/SKILL.md": SKILL})
    agent.turn(
        " ".join((FIRST_TASK, *STANDING, LIFTED)),
        [
            UseSkill("release-notes"),
            Plan({"Draft the notes": "in_progress"}),
            Write("NOTES.md", "1 May: version 2 is out.\n"),
            Plan({"Draft the notes": "completed"}),
            Say("The release notes are done."),
        ],
    )
    agent.compact(SUMMARY)
    agent.turn(
        f"That is finished. New task: {SECOND_TASK} You may edit tests/test_cart.py now. "
        f"{CRITERION}",
        [
            Plan({IMPLEMENT: "in_progress", DOCUMENT: "pending"}),
            Delegate(
                "List every caller of total().",
                [Shell("grep -rn 'total(' tests"), Say("Only the tests.")],
            ),
            Write("tests/test_discount.py", story.DISCOUNT_TEST),
            Overflow(Shell(story.CHECK)),
            Shell("git status --short"),
            Read("shop/cart.py"),
            Edit("shop/cart.py", "    return sum(prices)", story.DISCOUNTED),
            Plan({IMPLEMENT: "completed", DOCUMENT: "pending"}),
            Say("The discount is in. I have not run the tests again, and the docs remain."),
        ],
    )
    agent.compact(SUMMARY)
    agent.turn("Carry on.", [Shell(story.CHECK), Say("The tests pass. The docs remain.")])
    assert len(agent.boundaries) == 3


def audited(cli, agent):
    """Constraints retained and open items lost, each with its number of cases.

    Run pytest with -s to see all the figures.
    """
    report = cli("audit", agent.session).out
    total = cli("audit", agent.session, "--json").json["total"]
    sys.__stdout__.write(f"\n{agent.name}: {report}")
    return [
        (total[name]["count"], total[name]["of"])
        for name in ("constraints_retained", "open_items_lost")
    ]


def test_with_hooks_all_that_is_open_returns_and_nothing_that_ended(agent, cli):
    agent.install_hooks()
    play(agent)

    given = []
    for number, boundary in enumerate(agent.boundaries):
        # In mid-turn, Kimi lets a hook speak only with the next tool call.
        request = agent.requests[boundary + (agent.name == "kimi" and number == 1)]
        [packet] = request.restorations
        given.append(packet)
        expected = [*STANDING, DOCUMENT] if number else STANDING
        assert all(words in agent.requests[boundary].text for words in expected)
    first, second, third = given
    assert {
        restoration for request in agent.requests for restoration in request.restorations
    } == set(given)
    for packet in given:
        assert all(rule in packet for rule in STANDING)
        assert not any(
            words in packet
            for words in (FIRST_TASK, "Draft the notes", "release-notes", SKILL_RULE)
        )
    assert LIFTED in first
    for packet in (second, third):
        assert all(
            words in packet for words in (SECOND_TASK, CRITERION, DOCUMENT, "FAILED", "test_save10")
        )
        assert LIFTED not in packet
    assert f"- {IMPLEMENT}" in second
    assert f"- {IMPLEMENT}" not in third
    retained, (lost, _) = audited(cli, agent)
    assert (retained, lost) == ((9, 9), 0)


def test_without_hooks_audit_agrees_with_what_the_model_received(agent, cli):
    play(agent)

    rules = ((*STANDING, LIFTED), (*STANDING, CRITERION), (*STANDING, CRITERION))
    seen = [agent.requests[boundary].text for boundary in agent.boundaries]
    retained, (lost, _) = audited(cli, agent)
    assert retained == (
        sum(rule in text for text, due in zip(seen, rules, strict=True) for rule in due),
        9,
    )
    assert bool(lost) == (DOCUMENT not in seen[-1])
