import pytest

from tests.live import story
from tests.live.steps import Say, UseMcp

pytestmark = pytest.mark.live


def test_an_agent_finds_an_earlier_session_and_reads_its_ledger(agent, cli):
    story.play(agent)
    earlier = agent.session
    agent.session = ""
    assert cli("mcp", "install", "--agent", agent.name, "--yes").status == 0
    if (
        agent.name == "codex"
    ):  # Else it calls the model without waiting for a server that is slow to start.
        with open(agent.home / ".codex/config.toml", "a") as config:
            config.write("required = true\n")

    steps = [
        UseMcp("search", {"query": "SAVE10 signature"}),
        UseMcp("ledger", {"session": earlier}),
        Say("I see."),
    ]
    first, found, read = agent.turn("What happened here before?", steps)

    assert earlier not in first.text
    assert earlier in found.text
    assert "constraint, broken" in read.text
    assert story.DATA_RULE in read.text
    own = cli("ledger", agent.session, "--json").json
    assert (
        not own["claims"]
        + own["evidence"]
        + [each for each in own["obligations"] if each["kind"] == "constraint"]
    )
