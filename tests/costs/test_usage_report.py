"""`sessions usage`: prices, groupings and projects."""

import subprocess
import time

import pytest

from sessions import folders
from sessions.model.batch import Update
from sessions.model.events import Event, Kind
from sessions.model.session import SessionInfo
from sessions.model.usage import ModelCall
from sessions.store import writer
from sessions.store.history import History

DAY = 86_400
MILLION = 1_000_000
# Its list prices: $3 for input, $0.30 to read the cache, $3.75 or $6 to write it, $15 for output.
# Above 200,000 tokens of context, input costs $6.
SONNET = "claude-sonnet-4-5-20250929"


def spent(session_id, *calls, agent="claude", days_ago=0, **info):
    moment = time.time() - days_ago * DAY
    update = Update(
        SessionInfo(id=session_id, **info), [Event("p", Kind.PROMPT, "Fix it", time=moment)]
    )
    update.calls = [
        ModelCall(**{"key": str(place), "time": moment, "model": SONNET} | call)
        for place, call in enumerate(calls)
    ]
    history = History()
    with history.database:
        writer.store(history, agent, source=None, update=update, modified=moment)


def dollars_by(cli, grouping, *options):
    rows = cli("usage", "--by", grouping, "--json", *options).json
    return {row["key"]: row["dollars"] for row in rows}


def configure(text):
    folders.config_file().parent.mkdir(parents=True, exist_ok=True)
    folders.config_file().write_text(text)


def test_each_count_has_its_own_price(cli):
    counts = {"input": 1000, "cache_read": 20_000, "cache_write": 4000, "cache_write_1h": 500}
    spent("a", counts | {"output": 100})
    [row] = cli("usage", "--json").json
    assert row["key"] == time.strftime("%Y-%m-%d")
    assert [row[name] for name in ("input", "cache_read", "cache_write", "output")] == [
        1000,
        20_000,
        4500,
        100,
    ]
    assert row["dollars"] == pytest.approx(0.003 + 0.006 + 0.015 + 0.003 + 0.0015)
    assert "list prices" in cli("usage").out


def test_the_higher_tier_goes_by_each_call_and_not_by_their_sum(cli):
    spent("short", {"input": 150_000}, {"input": 150_000})
    spent("mixed", {"input": 100_000}, {"input": 300_000})
    assert dollars_by(cli, "session") == pytest.approx({"short": 0.9, "mixed": 0.3 + 1.8})


def test_an_unknown_model_has_no_price_and_a_sum_says_that_it_is_left_out(cli):
    spent("a", {"output": MILLION}, {"output": MILLION, "model": "home-grown"})
    assert dollars_by(cli, "model") == {SONNET: 15, "home-grown": None}
    [day] = cli("usage", "--json").json
    assert (day["dollars"], day["unpriced"]) == (15, ["home-grown"])
    assert "$15.00+" in cli("usage").out


def test_a_routers_name_for_a_model_is_priced(cli):
    spent("a", {"output": MILLION, "model": "anthropic/claude-sonnet-4.5"})
    assert dollars_by(cli, "agent") == {"claude": 15}


def test_the_config_gives_and_changes_prices(cli):
    configure(f'[prices."home-*"]\ninput = 1\noutput = 2\n[prices."{SONNET}"]\noutput = 10')
    spent("a", {"input": 100_000, "output": MILLION})
    spent("b", {"cache_read": MILLION, "output": MILLION, "model": "home-grown"})
    assert dollars_by(cli, "model") == pytest.approx({SONNET: 10.3, "home-grown": 3})


@pytest.mark.parametrize("entry", ["input = -1", "inptu = 1", 'input = "cheap"'])
def test_a_wrong_price_is_an_error_that_names_the_setting(cli, entry):
    configure(f"[prices.x]\n{entry}")
    outcome = cli("usage")
    assert outcome.status == 1
    assert "prices" in outcome.err


def test_a_subagent_counts_towards_its_session_and_a_forks_copy_does_not(cli):
    call = {"key": "m1", "unique": True, "output": MILLION}
    spent("a", call)
    spent("a:x", {"output": MILLION}, parent="a", relation="subagent")
    spent("b", call | {"inherited": True}, {"output": MILLION}, parent="a", relation="fork")
    assert dollars_by(cli, "session") == {"a": 30, "b": 15}
    assert cli("audit", "--json").json["total"]["dollars"] == 45


def test_since_and_until_choose_the_calls(cli):
    spent("old", {"output": MILLION}, days_ago=10)
    spent("new", {"output": MILLION})
    assert list(dollars_by(cli, "session", "--since", "1w")) == ["new"]
    assert list(dollars_by(cli, "session", "--until", "yesterday")) == ["old"]
    assert cli("usage", "--since", "soon").status == 2


def test_the_audit_groups_by_the_model_that_made_most_calls(cli):
    other = {"output": 1, "model": "home-grown"}
    spent("a", {"output": 1}, other, other)
    spent("b", {"output": 1}, days_ago=10)

    def groups(*options):
        return [
            row["name"] for row in cli("audit", "--by", "model", "--json", *options).json["rows"]
        ]

    assert groups() == ["home-grown", SONNET]
    assert groups("--since", "3d") == ["home-grown"]


def test_worktrees_and_clones_are_one_project(cli, home, monkeypatch):
    shop = home / "shop"
    for arguments in (
        ["init", shop],
        ["init", home / "other/shop"],
        ["clone", shop, home / "copy"],
        ["-C", shop, "remote", "add", "origin", "git@example.org:acme/shop.git"],
    ):
        subprocess.run(["git", *arguments], check=True, capture_output=True)
    call = {"output": MILLION}
    spent("a", call, cwd=str(shop))
    spent("b", call, cwd=str(home / "copy"))
    spent("c", call, cwd="/gone/shop.worktrees/vat", remote="https://example.org/acme/shop")
    spent("d", call, cwd="/gone/.codex/worktrees/1f/shop", remote="ssh://example.org:22/acme/shop")
    spent("e", call, cwd=str(shop / ".claude/worktrees/deleted"))
    spent("f", call, cwd=str(home / "other/shop"))

    assert dollars_by(cli, "project") == {str(shop): 75, str(home / "other/shop"): 15}
    assert sorted(row["sessions"] for row in cli("audit", "--json").json["rows"]) == [1, 5]
    monkeypatch.chdir(home / "copy")
    assert dollars_by(cli, "agent", "--here") == {"claude": 75}
    assert len(cli("list", "--here", "--json").json) == 5
