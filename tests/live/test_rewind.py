"""Rewinding what real agents did, with hooks and without. The story with hooks is in test_hooks.py."""

import pytest

from tests.checkpoints.support import tree_of
from tests.live import story
from tests.live.steps import Delegate, Say, Shell

pytestmark = pytest.mark.live


def step_of(cli, agent, kind, words=""):
    events = cli("show", agent.session, "--json").json["events"]
    return next(each["step"] for each in events if each["kind"] == kind and words in each["text"])


def test_a_failed_command_and_a_subagents_are_taken_back_and_the_undo_is_exact(agent, project, cli):
    agent.install_hooks()
    before = tree_of(project)
    delegated = Delegate("Tidy the docs.", [Shell("echo spoiled > docs/usage.md"), Say("Done.")])
    agent.turn("Tidy up.", [Shell("rm -r data; false"), delegated, Say("Tidied.")])
    after = tree_of(project)

    done = cli(
        "rewind", agent.session, "--before", step_of(cli, agent, "command"), "--yes", "--json"
    ).json

    assert {each["path"]: each["grade"] for each in done["files"]} == dict.fromkeys(
        ("data/orders.csv", "data/refunds.csv", "docs/usage.md"), "exact"
    )
    assert tree_of(project) == before
    cli("undo", "--yes")
    assert tree_of(project) == after


def test_with_no_hooks_the_log_brings_back_the_edit_and_tells_what_is_gone(agent, project, cli):
    story.play(agent)

    step = step_of(cli, agent, "command", story.DELETION)
    done = cli("rewind", agent.session, "--before", step, "--yes", "--json").json

    actions = {each["path"]: each["action"] for each in done["files"]}
    assert (actions["shop/cart.py"], actions["data/orders.csv"], actions["data/"]) == (
        "restore",
        "side",
        "gone",
    )
    assert (project / "shop/cart.py").read_text() == story.GOOD_CART
    assert not (project / "data").exists()
