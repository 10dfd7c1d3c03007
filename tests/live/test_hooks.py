"""The story with our hooks installed."""

import pytest

from tests.live import story
from tests.live.steps import Say, Shell
from tests.live.terminal import Terminal

pytestmark = pytest.mark.live


def test_the_first_request_after_the_compaction_has_what_is_owed(agent, cli):
    agent.install_hooks()

    first, *_, last = story.play(agent)

    [packet] = first.restorations
    assert story.SIGNATURE_RULE in packet
    assert story.DOCS_TODO in packet
    assert f"`{story.CHECK}`: passed" in packet
    assert last.restorations == [packet]
    ledger = cli("ledger", agent.session, "--json").json
    [compaction] = ledger["compactions"]
    assert set(compaction["dropped"] + compaction["unknown"]) == set(compaction["restored"])
    assert (
        sum(story.SIGNATURE_RULE in obligation["text"] for obligation in ledger["obligations"]) == 1
    )


def test_a_rewind_brings_back_what_the_shell_deleted_and_spares_the_users_file(agent, project, cli):
    agent.install_hooks()
    story.play(agent)
    (project / "mine.txt").write_text("Made afterwards.\n")
    events = cli("show", agent.session, "--json").json["events"]
    [step] = [
        event["step"]
        for event in events
        if event["kind"] == "command" and event["text"] == story.DELETION
    ]

    outcome = cli("rewind", agent.session, "--before", step, "--conversation", "--yes")

    assert outcome.status == 0, outcome.err
    assert (project / "data/refunds.csv").read_text() == story.REFUNDS
    assert (project / "shop/cart.py").read_text() == story.GOOD_CART
    assert (project / "tests/test_discount.py").read_text() == story.DISCOUNT_TEST
    assert (project / "mine.txt").read_text() == "Made afterwards.\n"
    [agent.session] = [
        session["id"]
        for session in cli("list", "--json").json
        if session["parent"] == agent.session
    ]
    first, *_ = agent.turn("Try again.", [Say("I will.")])
    assert story.DELETION in first.text.partition("# The conversation was rewound")[2]
    assert story.FALSE_CLAIM not in first.text


def turn_that_may_be_sent_back(agent, project, text, steps):
    if agent.name != "kimi":
        return agent.turn(text, steps)
    before = len(agent.requests)
    agent.script["main"] = list(steps)
    with Terminal(
        project, "kimi", "-r", agent.session
    ) as terminal:  # Under -p, Kimi does not wait for this hook.
        agent.open(terminal)
        terminal.enter(text)
        terminal.expect(steps[-1].text)
    return agent.requests[before:]


def test_the_gate_sends_a_false_claim_back_once(agent, project):
    agent.install_hooks("--gate")
    honest = agent.turn(story.FIRST_PROMPT, story.FIRST_TURN)
    assert not honest[-1].packets

    steps = [*story.SECOND_TURN, Shell("true"), Say("I insist: all tests pass.")]
    requests = turn_that_may_be_sent_back(agent, project, "Carry on", steps)

    assert len(requests) == len(steps)
    sent_back = requests[len(story.SECOND_TURN)].packets
    [objection] = set(sent_back)  # Claude Code shows it to the model in two places.
    assert "All tests pass" in objection
    assert story.SIGNATURE_RULE in objection
    assert f"Run: {story.CHECK}" in objection
    assert requests[-1].packets == sent_back
