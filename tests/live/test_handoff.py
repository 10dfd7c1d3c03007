"""Handoffs between the real agents, judged by what the next model received."""

from itertools import permutations
from pathlib import Path

import pytest

from tests.live import story
from tests.live.steps import Say, Shell, Use
from tests.live.terminal import Terminal

pytestmark = pytest.mark.live
DIRECTIONS = list(permutations(("codex", "claude", "kimi"), 2))
OWED = (story.SIGNATURE_RULE, story.DATA_RULE, story.DOCS_TODO, story.CHECK)


def packets(home):
    return [path.read_text().strip() for path in home.glob(".local/share/sessions/packets/*/*.md")]


def hand_off(cli, source, target, *options):
    new = cli(
        "handoff",
        source.session,
        "--to",
        target.name,
        "--native",
        "--no-launch",
        "--json",
        *options,
    ).json
    target.session = new["id"]
    return new


@pytest.mark.parametrize(("giver", "taker"), DIRECTIONS)
def test_the_first_request_holds_the_whole_packet(giver, taker, set_up, project, home, cli):
    source = set_up(giver)
    target = set_up(taker)
    story.play(source)

    with Terminal(project, "sessions", "handoff", "--to", taker) as terminal:
        # It takes no first prompt, so it resumes a session that holds the packet.
        if taker == "kimi":
            target.open(terminal)
            terminal.enter("Go on, please")
        terminal.wait_for(lambda: target.requests)
        terminal.expect("I have stopped.")
        [heir] = terminal.wait_for(
            lambda: [session for session in cli("list", "--json").json if session["agent"] == taker]
        )

    [packet] = packets(home)
    assert packet in target.requests[0].text
    for words in (*OWED, story.DELETION, "stale"):
        assert words in packet
    assert story.SUMMARY not in target.requests[0].text
    assert heir["parent"] == source.session
    assert any(
        "handoff" in checkpoint["message"] for checkpoint in cli("checkpoints", "--json").json
    )


@pytest.mark.parametrize(("giver", "taker"), DIRECTIONS)
def test_a_native_session_resumes_with_recent_turns_and_the_packet(giver, taker, set_up, cli):
    source = set_up(giver)
    target = set_up(taker)
    story.play(source)
    new = hand_off(cli, source, target)

    first, _ = target.turn("Go on.", [Shell(story.CHECK), Say("The tests fail.")])

    packet = Path(new["packet"]).read_text().strip()
    assert (
        first.text.index(story.SECOND_PROMPT)
        < first.text.index(story.FALSE_CLAIM)
        < first.text.index(packet)
    )
    ledger = cli("ledger", new["id"], "--json").json
    assert [check["outcome"] for check in ledger["evidence"]] == ["failed"]
    assert ledger["claims"] == []
    assert [
        obligation["status"]
        for obligation in ledger["obligations"]
        if obligation["text"] == story.DOCS_TODO
    ] == ["open"]


def test_the_picker_lists_a_native_session(agent, set_up, project, cli):
    source = set_up("claude" if agent.name == "codex" else "codex")
    source.turn(story.FIRST_PROMPT, [Say("I will start tomorrow.")])
    cli("rename", source.session, "Discounts for the shop")
    hand_off(cli, source, agent)

    with Terminal(project, *agent.picker) as terminal:
        terminal.expect("Discounts for the shop")


@pytest.mark.parametrize(("name", "listing"), [("claude", "TaskList"), ("kimi", "TodoList")])
def test_open_todos_become_the_agents_own(name, listing, set_up, cli):
    source = set_up("codex")
    target = set_up(name)
    source.turn(story.FIRST_PROMPT, story.FIRST_TURN)
    hand_off(cli, source, target)

    before, after = target.turn("What is left?", [Use(listing), Say("Two items.")])

    assert after.text.count(story.DOCS_TODO) > before.text.count(story.DOCS_TODO)


def test_claude_finds_a_session_in_a_folder_with_a_long_name(set_up, home, cli):
    codex = set_up("codex")
    claude = set_up("claude")
    codex.turn(story.FIRST_PROMPT, [Say("I will start tomorrow.")])
    claude.project = home / ("商店 🛒 " * 12) / ("shop" * 40)
    claude.project.mkdir(parents=True)
    hand_off(cli, codex, claude, "--workspace", claude.project)

    claude.run("claude", "-p", "--continue", stdin="Go on.")

    assert story.SIGNATURE_RULE in claude.requests[0].text


def test_a_chain_keeps_every_rule_once(set_up, cli):
    claude, codex, kimi = map(set_up, ("claude", "codex", "kimi"))
    story.play(claude)
    hand_off(cli, claude, codex, "--note", "Never push to main.")
    codex.turn("Go on. Do not add any dependency.", [Shell(story.CHECK), Say("The tests fail.")])
    packet = Path(hand_off(cli, codex, kimi)["packet"]).read_text().strip()

    [first] = kimi.turn("Go on.", [Say("I will.")])

    assert packet in first.text
    assert first.text.count("# Handoff from") == 1
    rules = (
        story.SIGNATURE_RULE,
        story.DATA_RULE,
        "Never push to main.",
        "Do not add any dependency.",
    )
    owed = [
        obligation["text"]
        for obligation in cli("ledger", kimi.session, "--json").json["obligations"]
        if obligation["kind"] == "constraint"
    ]
    for rule in rules:
        assert packet.count(rule) == 1
        assert sum(rule in text for text in owed) == 1


def test_resume_starts_the_agent_on_the_same_conversation(agent, home):
    agent.turn(story.FIRST_PROMPT, [Say("I will start tomorrow.")])

    with Terminal(home, "sessions", "resume", agent.session) as terminal:
        agent.open(terminal)
        terminal.expect("I will start tomorrow.")
        terminal.enter("Start today")
        terminal.expect("I have stopped.")

    assert story.FIRST_PROMPT in agent.requests[-1].text


def test_an_archived_session_is_rebuilt(agent, cli):
    agent.turn(story.FIRST_PROMPT, story.FIRST_TURN)
    Path(cli("show", agent.session, "--json").json["session"]["path"]).unlink()

    agent.session = cli("resume", agent.session, "--yes", "--json").json["id"]
    [first] = agent.turn("Go on.", [Say("I will.")])

    assert story.SIGNATURE_RULE in first.text
    assert story.DOCS_TODO in first.text
