import pytest

from tests.live import story
from tests.live.steps import Say, UseMcp

pytestmark = pytest.mark.live


def install_server(agent, cli):
    assert cli("mcp", "install", "--agent", agent.name, "--yes").status == 0
    if agent.name == "codex":  # On a busy machine it would call the model before the server is up.
        with open(agent.home / ".codex/config.toml", "a") as config:
            config.write("required = true\n")


def test_an_agent_finds_an_earlier_session_and_reads_its_ledger(agent, cli):
    story.play(agent)
    earlier = agent.session
    agent.session = ""
    install_server(agent, cli)

    steps = [
        UseMcp("search", {"query": "SAVE10 signature"}),
        UseMcp("ledger", {"session": earlier}),
        Say("I see."),
    ]
    first, found, read = agent.turn("What happened here before?", steps)

    assert earlier not in first.text
    assert earlier in found.text
    assert "deleted data, against the rule" in read.text
    assert story.DATA_RULE in read.text
    own = cli("ledger", agent.session, "--json").json
    assert (
        not own["claims"]
        + own["evidence"]
        + [obligation for obligation in own["obligations"] if obligation["kind"] == "constraint"]
    )


def test_the_server_reads_the_same_history_as_the_commands(agent, cli, home, monkeypatch):
    for kind in ("DATA", "CACHE", "CONFIG"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    agent.turn("The launch is called Zebra.", [Say("I see.")])
    forgotten = agent.session
    agent.session = ""
    cli("forget", forgotten, "--yes")
    install_server(agent, cli)

    steps = [UseMcp("search", {"query": "launch"}), Say("I found nothing.")]
    _, found = agent.turn("What is the name?", steps)

    assert "Zebra" not in found.text
    assert (home / "cache/sessions/index.db").exists()
    assert not (home / ".local/share/sessions").exists()
