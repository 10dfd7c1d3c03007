"""A limit after "yes do that", the handoff, and coming back."""

import time

import pytest

from tests.live import limits
from tests.live.steps import Edit, Read, Say
from tests.live.terminal import Terminal

pytestmark = pytest.mark.live

QUESTION = "Why are the totals a cent off?"
PROPOSAL = "I tried Decimal, but the encoder rejects it. I would round in total(). Shall I?"
REPORT = "total() rounds to cents now."
NEWS = "# Meanwhile,"
REFUSALS = {"claude": limits.anthropic, "codex": limits.openai, "kimi": limits.moonshot}
RETRIES = 12
FIX = [
    Read("shop/cart.py"),
    Edit("shop/cart.py", "    return sum(prices)", "    return round(sum(prices), 2)"),
    Say(REPORT),
]


@pytest.fixture
def source(agent, monkeypatch):
    if agent.name == "claude":  # Only a subscription has limits that reset.
        monkeypatch.delenv("ANTHROPIC_API_KEY")
        monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "none")
    return agent


@pytest.fixture
def target(source, set_up):
    return set_up("claude" if source.name == "codex" else "codex")


def agree_and_hit_the_limit(source, terminal, cli):
    source.script["main"] = [Say(PROPOSAL), *[REFUSALS[source.name]()] * RETRIES]
    source.open(terminal)
    terminal.enter(QUESTION)
    terminal.expect("Shall I?")
    terminal.enter("yes do that")
    terminal.wait_for(lambda: cli("brief", "--json").json["state"] == "limited")
    source.script["main"] = []
    source.session = cli("brief", "--json").json["sessions"][0]["id"]


def hand_off_and_fix(source, target, project, cli):
    """The source is still open, so the person is asked first."""
    target.script["main"] = list(FIX)
    argv = ("sessions", "handoff", source.session, "--to", target.name)
    with Terminal(project, *argv) as terminal:
        terminal.expect("is still open")
        assert not target.requests
        terminal.enter("y")
        terminal.expect(REPORT)
        terminal.wait_for(lambda: REPORT in cli("brief").out)
        close(terminal, cli, target)


def close(terminal, cli, agent):
    terminal.enter("/exit")
    terminal.wait_for(lambda: agent.name not in [s["agent"] for s in cli("status", "--json").json])


@pytest.mark.parametrize("way", ["sessions resume", "hook", "both"])
def test_the_work_goes_on_and_comes_back(source, target, way, project, cli):
    if way != "sessions resume":
        source.install_hooks()
    elif source.name == "kimi":
        pytest.skip("Kimi Code takes no first prompt, so only the hook can tell it.")
    with Terminal(project, source.name) as first:
        agree_and_hit_the_limit(source, first, cli)
        hand_off_and_fix(source, target, project, cli)
        close(first, cli, source)

    received = target.requests[0].text
    assert all(words in received for words in (QUESTION, PROPOSAL, "yes do that", "usage limit"))
    assert cli("brief", source.session, "--json").json["state"] == "handed-on"

    before = len(source.requests)
    if way == "hook":
        source.turn("Where are we?", [Say("It is fixed.")])
    else:
        with Terminal(project, "sessions", "resume", source.session) as terminal:
            if source.name == "kimi":
                terminal.expect("context:")
                terminal.enter("Where are we?")
            terminal.wait_for(lambda: source.requests[before:])
            terminal.expect("I have stopped.")

    told = source.requests[before].text
    assert told.count(NEWS) == 1
    assert told.index(PROPOSAL) < told.index(REPORT)
    assert "`shop/cart.py`: edited" in told
    assert cli("brief", source.session, "--json").json["state"] != "handed-on"


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_claude_is_told_when_it_carries_on_by_itself(source, target, project, cli, monkeypatch):
    monkeypatch.setattr(limits, "RESET_SECONDS", 75)
    source.install_hooks()
    with Terminal(project, "claude") as first:
        reset = time.time() + limits.RESET_SECONDS
        agree_and_hit_the_limit(source, first, cli)
        hand_off_and_fix(source, target, project, cli)
        before = len(source.requests)
        time.sleep(max(reset - time.time(), 0) + 30)

        [woken, *_] = first.wait_for(lambda: source.requests[before:])

    assert REPORT in woken.text


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_a_handoff_from_the_app_returns_to_it(source, target, project, cli):
    source.turn(QUESTION, [Say(PROPOSAL)])
    with Terminal(project, "sessions") as terminal:
        terminal.expect("Waiting for your answer")
        terminal.press("C-o")
        terminal.expect("to Claude Code")
        terminal.press("Enter")
        terminal.expect("I have stopped.")

        terminal.enter("/exit")

        terminal.expect("Search everything")
        terminal.expect("claude")


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_an_archived_thread_is_resumed(agent, project):
    agent.turn(QUESTION, [Say(PROPOSAL)])
    agent.run("codex", "archive", agent.session)

    with Terminal(project, "sessions", "resume", agent.session) as terminal:
        terminal.expect("Shall I?")
