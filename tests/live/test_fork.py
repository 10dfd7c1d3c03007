"""A fork into each real agent, judged by what its model received and by where its commands ran."""

from pathlib import Path

import pytest

from tests.checkpoints.support import tree_of
from tests.live import story
from tests.live.steps import Say, Shell
from tests.live.terminal import Terminal
from tests.live.test_rewind import step_of

pytestmark = pytest.mark.live
DIRECTIONS = [
    ("claude", "claude"),
    ("codex", "codex"),
    ("kimi", "kimi"),
    ("claude", "codex"),
    ("codex", "kimi"),
    ("kimi", "claude"),
]


@pytest.mark.parametrize(("giver", "taker"), DIRECTIONS)
def test_the_agent_carries_on_in_the_worktree(giver, taker, set_up, project, home, cli):
    source = set_up(giver)
    target = source if taker == giver else set_up(taker)
    source.install_hooks()
    story.play(source)
    step = step_of(cli, source, "command", story.DELETION)
    original = tree_of(project)
    worktree = home / "second-try"
    target.script["main"] = [Shell("pwd > where"), Say("I tried again.")]
    asked = len(target.requests)

    words = ["fork", source.session, "--before", str(step), "--to", taker, "--path", str(worktree)]
    with Terminal(project, "sessions", *words) as terminal:
        target.open(terminal)
        terminal.enter("Try another way")
        if taker == "kimi" and giver != "kimi":  # A copy of its own log keeps its approval mode.
            terminal.expect("Run this command?")
            terminal.press("Enter")
        terminal.expect("I tried again.")

    conversation, _, note = target.requests[asked].text.partition("What went wrong afterwards")
    assert story.SECOND_PROMPT in conversation
    assert story.DELETION not in conversation
    assert story.DELETION in note
    assert Path((worktree / "where").read_text().strip()) == worktree
    assert (worktree / "data/refunds.csv").read_text() == story.REFUNDS
    assert (worktree / "shop/cart.py").read_text() == story.GOOD_CART
    assert tree_of(project) == original
    [fork] = [row for row in cli("list", "--json").json if row["parent"] == source.session]
    assert (fork["agent"], fork["cwd"]) == (taker, str(worktree))


@pytest.mark.parametrize("hooks", [True, False])
def test_blame_and_bisect_name_the_real_agents_steps(agent, cli, hooks):
    if hooks:
        agent.install_hooks()
    story.play(agent)
    events = cli("show", agent.session, "--json").json["events"]
    discount, breaking = (
        event["step"] for event in events if event["kind"] == "edit" and "cart.py" in event["text"]
    )

    rows = cli("blame", "shop/cart.py", "--json").json

    assert [(row["step"], row["prompt"]) for row in rows] == [
        (breaking, story.SECOND_PROMPT),
        (discount, story.FIRST_PROMPT),
    ]
    if hooks:
        assert cli("bisect", agent.session, "--yes", "--json").json["step"] == breaking
