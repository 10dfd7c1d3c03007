"""Rewinding what real agents did, with hooks and without.

The story with hooks is in test_hooks.py.
"""

import pytest

from tests.checkpoints.support import tree_of
from tests.live import story
from tests.live.steps import Delegate, Say, Shell, Use
from tests.live.terminal import Terminal

pytestmark = pytest.mark.live


def step_of(cli, agent, kind, words=""):
    events = cli("show", agent.session, "--json").json["events"]
    return next(
        event["step"] for event in events if event["kind"] == kind and words in event["text"]
    )


def test_a_failed_command_and_a_subagents_are_taken_back_and_the_undo_is_exact(agent, project, cli):
    agent.install_hooks()
    before = tree_of(project)
    delegated = Delegate("Tidy the docs.", [Shell("echo spoiled > docs/usage.md"), Say("Done.")])
    agent.turn("Tidy up.", [Shell("rm -r data; false"), delegated, Say("Tidied.")])
    after = tree_of(project)

    done = cli(
        "rewind", agent.session, "--before", step_of(cli, agent, "command"), "--yes", "--json"
    ).json

    assert {file["path"]: file["grade"] for file in done["files"]} == dict.fromkeys(
        ("data/orders.csv", "data/refunds.csv", "docs/usage.md"), "exact"
    )
    assert tree_of(project) == before
    cli("undo", "--yes")
    assert tree_of(project) == after


def test_with_no_hooks_the_log_brings_back_the_edit_and_tells_what_is_gone(agent, project, cli):
    story.play(agent)

    step = step_of(cli, agent, "command", story.DELETION)
    done = cli("rewind", agent.session, "--before", step, "--yes", "--json").json

    actions = {file["path"]: file["action"] for file in done["files"]}
    assert (actions["shop/cart.py"], actions["data/orders.csv"], actions["data/"]) == (
        "restore",
        "side",
        "gone",
    )
    assert (project / "shop/cart.py").read_text() == story.GOOD_CART
    assert not (project / "data").exists()


def test_claudes_work_in_a_worktree_is_rewound_and_resumed_there(set_up, project, cli):
    agent = set_up("claude")
    agent.install_hooks()
    work = [Shell("echo draft > notes.txt"), Shell("rm notes.txt"), Say("Cleaned the draft away.")]
    agent.turn("Work in a worktree.", [Use("EnterWorktree"), *work])
    [worktree] = (project / ".claude/worktrees").iterdir()

    cli("rewind", "--yes")

    assert (worktree / "notes.txt").read_text() == "draft\n"
    assert not (project / "notes.txt").exists()
    assert str(worktree) in cli("resume", "--print").out
    with Terminal(project, "sessions", "resume", agent.session) as terminal:
        terminal.expect("Cleaned the draft away.")


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_these_agents_resume_a_session_in_another_work_tree(set_up, project, cli, name):
    agent = set_up(name)
    line = "git worktree add ../beside -b beside && cd ../beside && echo draft > notes.txt"
    agent.turn("Work beside this.", [Shell(line), Say("The draft is beside.")])

    assert str(project.parent / "beside") in cli("resume", agent.session, "--print").out
    with Terminal(project, "sessions", "resume", agent.session) as terminal:
        # Codex first asks in which of the two folders to go on.
        terminal.expect("Use current directory" if name == "codex" else "The draft is beside.")
