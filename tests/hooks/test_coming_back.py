"""Claude Code hands its work to Codex, and the person comes back."""

from pathlib import Path

import pytest

from sessions.handoff.build import build_packet
from sessions.model.events import Event, Kind, Todo
from sessions.store.handoffs import handed_on
from sessions.store.history import History
from tests.handoff.support import edit, prompt, ran, reply, section, session_of
from tests.support import stored

NEW_RULE = "Never push to main."


@pytest.fixture
def handed(cli, agent, shop):
    """Returns the first agent, after Codex has carried its task out."""
    agent.prompt("Round the cart's totals down. Never use floats.")
    agent.call("TodoWrite", {"todos": [{"content": "Change cents()", "status": "pending"}]})
    agent.say("Starting on cents():")
    packet = cli("handoff", "s1", "--to", "codex", "--print").out
    work = [
        prompt(packet),
        edit("src/cart.py"),
        Event("", Kind.TODOS, todos=[Todo("Change cents()", "completed")]),
        ran("git commit -am 'Round down'", "[fix 1a2b3c4] Round down"),
        reply("cents() uses floor now."),
        prompt(f"Now document the rounding in the manual. {NEW_RULE}"),
        reply("Opening the manual:"),
    ]
    session_of(work, shop, "heir", "codex")
    return agent


def context(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def resumed(agent):
    return context(agent.fire("SessionStart", source="resume"))


def prompted(agent):
    return context(agent.fire("UserPromptSubmit", prompt="Go on."))


def test_a_resumed_session_is_told_what_happened_and_only_once(handed):
    told = resumed(handed)

    assert all(words in told for words in ("Meanwhile, Codex", "uses floor", "1a2b3c4", NEW_RULE))
    assert "Starting on cents()" not in told
    assert not prompted(handed)


def test_a_session_that_stayed_open_is_told_at_its_next_prompt_and_again_when_there_is_more(handed):
    assert "uses floor" in prompted(handed)
    assert not prompted(handed)

    stored([Event("more", Kind.REPLY, "The manual is written.")], "heir", "codex")

    assert "The manual is written." in prompted(handed)


def test_a_packet_that_nobody_took_up_changes_nothing(cli, agent):
    agent.prompt("Round the cart's totals down.")
    cli("handoff", "s1", "--print")

    assert "Meanwhile" not in resumed(agent)
    assert handed_on(History()) == set()


def test_resume_gives_the_news_as_a_first_prompt_until_the_log_has_it(cli, handed):
    told = Path(cli("resume", "s1", "--json").json["stdin"]).read_text()
    assert "uses floor" in told

    handed.write("user", told)

    assert cli("resume", "s1", "--json").json["stdin"] is None
    assert not resumed(handed)


def test_the_session_takes_the_work_back(cli, handed):
    history = History()
    assert handed_on(history) == {history.find("s1").number}
    handed.write("user", Path(cli("resume", "s1", "--json").json["stdin"]).read_text())

    owed = cli("ledger", "s1", "--json").json["obligations"]

    assert {entry["text"] for entry in owed if entry["status"] == "open"} == {
        "Now document the rounding in the manual.",
        "Never use floats.",
        NEW_RULE,
    }
    assert handed_on(history) == {history.find("heir").number}


def test_a_later_packet_tells_all_three_stretches_in_order(cli, handed):
    handed.write("user", Path(cli("resume", "s1", "--json").json["stdin"]).read_text())
    handed.say("I am back, and will finish the manual:")
    cli("index")
    history = History()

    packet = build_packet(history, history.find("s1"), "kimi")

    places = [packet.text.index(words) for words in ("Starting on", "uses floor", "I am back")]
    assert places == sorted(places)
    assert "document the rounding" in section(packet, "goal")
    assert packet.text.count(NEW_RULE) == 1
