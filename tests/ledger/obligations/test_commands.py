import shutil
import time

import pytest

from sessions import folders
from tests.ledger.obligations.story import compaction, edit, prompt, reply, shell
from tests.support import stored


@pytest.fixture
def session(home):
    steps = [
        prompt("Add paging to the orders list. Never delete data/. Always sign \x1b[31mcommits."),
        compaction("Paging is under way.", tokens_before=142_000, tokens_after=9_000),
        shell("rm -r data"),
        edit("a.py", time=time.time() - 60),
        reply("All tests pass."),
    ]
    return stored(steps, cwd=str(home))[1]


def owed(cli, words, ref="s1"):
    return next(
        obligation
        for obligation in cli("ledger", ref, "--json").json["obligations"]
        if words in obligation["text"]
    )


def test_the_ledger_tells_the_story(cli, session):
    out = cli("ledger", "s1").out
    for words in (
        "broken at 3: deleted data",
        "dropped at 2",
        "142k → 9k",
        "Paging is under way.",
        "unsupported",
    ):
        assert words in out
    assert "\x1b" not in out
    assert "broken" not in cli("ledger", "s1", "--at", 2).out
    assert "no step 9" in cli("ledger", "s1", "--at", 9).err


def test_a_dismissal_outlasts_the_cache_and_can_be_undone(cli, session):
    rule = owed(cli, "data/")["id"]
    assert cli("dismiss", rule[:5]).status == 0
    shutil.rmtree(folders.cache())
    assert cli("index", "--rebuild").status == 0
    assert owed(cli, "data/")["status"] == "dismissed"
    assert rule not in cli("ledger", "s1", "--json").json["compactions"][0]["dropped"]
    cli("dismiss", rule, "--undo")
    assert owed(cli, "data/")["status"] == "broken"


def test_a_dismissal_for_the_project_reaches_its_other_sessions(cli, session, home):
    stored([prompt("Never delete data/.")], "s2", cwd=str(home))
    stored([prompt("Never delete data/.")], "s3", cwd="/elsewhere")
    cli("dismiss", owed(cli, "data/")["id"], "--project")
    ledgers = [cli("ledger", ref, "--json").json["obligations"] for ref in ("s2", "s3")]
    assert [obligations[-1]["status"] for obligations in ledgers] == ["dismissed", "open"]


def test_a_pin_points_to_earlier_steps_and_is_broken_by_later_ones(cli, session, home):
    pinned = cli("pin", "Never edit a.py", "--json").json
    found = owed(cli, "a.py")
    assert (found["id"], found["source"], found["status"], found["suspects"]) == (
        pinned["id"],
        "pin",
        "open",
        [4],
    )
    stored([edit("a.py", time=time.time() + 60)], cwd=str(home))
    assert owed(cli, "a.py")["decided_at"] == 6


def test_a_pin_states_an_acceptance_spec(cli, session, home):
    cli("pin", "--files", "tests/*.py", "--count", 19)
    cli("pin", "Smoke test", "--check", "./smoke.sh")
    files = owed(cli, "19 files")
    assert (files["kind"], files["files"], files["count"]) == ("acceptance", "tests/*.py", 19)
    stored([shell("./smoke.sh")], cwd=str(home))
    assert owed(cli, "Smoke")["status"] == "met"


def test_a_project_can_be_pinned_before_it_has_a_session(cli, home):
    kept, struck = (
        cli("pin", text, "--project", "--json").json["id"] for text in ("Be brief", "Be formal")
    )
    assert cli("dismiss", struck).status == 0
    stored([prompt("hello")], cwd=str(home))
    assert (owed(cli, "brief")["id"], owed(cli, "formal")["status"]) == (kept, "dismissed")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["pin"], 2, "give TEXT"),
        (["pin", "x", "--count", "3"], 2, "--count needs --files"),
        (["pin", " "], 1, "needs some text"),
        (["dismiss", "zzzzzzzz"], 1, "No finding or obligation has the id"),
    ],
)
def test_mistakes_are_explained(cli, session, words, status, message):
    outcome = cli(*words)
    assert (outcome.status, message in outcome.err) == (status, True)
