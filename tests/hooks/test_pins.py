import json

import pytest

AGENTS = ("claude", "codebuddy", "codex", "copilot", "gemini", "kimi", "qwen")


def told(hook, agent="claude", source="startup"):
    """All that a session's hooks say from its start to its second prompt."""
    prompt = "BeforeAgent" if agent == "gemini" else "UserPromptSubmit"
    answers = [hook("SessionStart", agent=agent, source=source)]
    answers += [hook(prompt, agent=agent, prompt=text) for text in ("Hello", "Go on")]
    return [answer.out for answer in answers if answer.out]


@pytest.mark.parametrize("agent", AGENTS)
def test_pins_reach_a_new_session_once(hook, cli, shop, agent):
    cli("pin", "Never edit migrations/", "--project")
    cli("pin", "The suite passes", "--check", "make test", "--everywhere")

    [note] = told(hook, agent)

    assert "Never edit migrations/" in note
    assert "The suite passes (`make test`)" in note
    assert told(hook, agent, "resume") == []


def test_other_projects_and_dismissed_pins_are_not_told(hook, cli, shop, home, monkeypatch):
    cli("dismiss", cli("pin", "Never push", "--project", "--json").json["id"])
    monkeypatch.chdir(home)
    cli("pin", "Never commit", "--project")
    monkeypatch.chdir(shop)
    assert told(hook) == []


def test_many_pins_are_cut_to_whole_rules_in_1500_bytes(hook, cli, shop):
    rules = [f"不要修改第 {number} 号模块的任何公开接口。" for number in range(40)]
    for rule in rules:
        cli("pin", rule, "--project")

    [answer] = told(hook)

    note = json.loads(answer)["hookSpecificOutput"]["additionalContext"]
    given = [line[2:] for line in note.splitlines() if line.startswith("- ")]
    assert 1400 < len(note.encode()) <= 1500
    assert given == rules[: len(given)]
    assert f"{40 - len(given)} more rules" in note


def test_a_packet_holds_the_pins_of_its_project_and_of_everywhere(agent, cli):
    agent.prompt("Add paging.")
    cli("pin", "Never edit migrations/", "--project")
    cli("pin", "Never force-push", "--everywhere")

    packet = cli("handoff", "s1", "--print").out

    assert "Never edit migrations/" in packet
    assert "Never force-push" in packet
