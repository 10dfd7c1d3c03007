"""Bisect, blame, fork and the wider diffs in the app, and the timeline in a small terminal."""

import asyncio
import re
import time

from sessions.bisect.model import BisectRequest
from sessions.checkpoints import journal
from sessions.checkpoints.store import Store
from sessions.indexers.base.tools import call_event
from sessions.model.events import Event, FileChange, Kind, Todo
from sessions.tui.dialogs.bisect import BisectDialog
from sessions.tui.timeline.view import TimelineView
from tests.support import stored
from tests.tui.support import notices, press, screen_text
from tests.views.test_steps import QUESTIONS

TO_TIMELINE = ("enter", "enter")


def view_of(pilot):
    return pilot.app.screen.query_one(TimelineView)


async def test_bisect_offers_the_check_names_the_step_and_leads_to_the_rewind(demo, running):
    async with running(demo=True) as pilot:
        await press(pilot, *TO_TIMELINE, "B")
        assert "python3 -m unittest" in screen_text(pilot.app)
        await press(pilot, "enter")
        assert "first fails after step 16" in screen_text(pilot.app)
        assert "+    return sum(prices) * (100 - percent)" in screen_text(pilot.app)
        await press(pilot, "r")
        assert "Rewind to before step 16" in screen_text(pilot.app)


async def test_closing_a_bisection_in_place_stops_it_and_puts_the_files_back(demo, running):
    refunds = demo / "shop/data/refunds.csv"
    request = BisectRequest(command="test -d data && sleep 60", in_place=True)
    async with running(demo=True) as pilot:
        await press(pilot, *TO_TIMELINE)
        pilot.app.push_screen(BisectDialog(pilot.app.screen.session, request, print))
        async with asyncio.timeout(40):
            while not refunds.exists():
                await asyncio.sleep(0.05)
            await pilot.press("escape")
            while refunds.exists() or journal.undoable(Store.holding(str(demo / "shop"))):
                await asyncio.sleep(0.05)
        assert "(100 - percent)" in (demo / "shop/shop/cart.py").read_text()


async def test_blame_spans_agents_and_leads_to_the_step(demo, running):
    async with running(demo=True) as pilot:
        await press(pilot, *TO_TIMELINE, "up", "A")
        assert "Carry on, and tidy up" in screen_text(pilot.app)
        await press(pilot, "up")
        assert "passed afterwards, at step 9" in screen_text(pilot.app)
        await press(pilot, "up")
        assert "floats lose money" in screen_text(pilot.app)
        await press(pilot, "enter")
        assert (pilot.app.screen.session.agent, view_of(pilot).step) == ("codex", 2)


async def test_a_fork_is_made_only_when_agreed_and_shown_beside_the_original(demo, running):
    async with running(demo=True) as pilot:
        await press(pilot, *TO_TIMELINE, "S")
        assert "no fork" in notices(pilot.app)[-1]
        await press(pilot, "up", "up", "F")
        assert "worktree remove" in screen_text(pilot.app)
        assert not list(demo.glob("shop-fork-*"))
        await press(pilot, "y")
        [worktree] = demo.glob("shop-fork-*")
        assert (worktree / "data/refunds.csv").exists()
        assert "forked before this step" in screen_text(pilot.app)
        await press(pilot, "S")
        assert re.search("original: claude.*fork: claude", screen_text(pilot.app))
        assert "rm -r debug.log" in screen_text(pilot.app)
        await press(pilot, "tab", "enter")
        assert pilot.app.screen.session.cwd == str(worktree)


async def test_a_shell_step_shows_its_files_and_counts_as_an_edit(demo, running):
    async with running(demo=True) as pilot:
        await press(pilot, *TO_TIMELINE, "f", *["down"] * 4, "enter")
        text = screen_text(pilot.app)
        assert "± deleted data/prices.csv, data/refunds.csv, debug.log" in text
        assert "$ git status" not in text


async def test_the_diff_since_green_and_the_whole_sessions(demo, running):
    async with running((140, 70), demo=True) as pilot:
        await press(pilot, *TO_TIMELINE, "D")
        text = screen_text(pilot.app)
        assert "passed at step 9" in text
        assert "delete data/refunds.csv" in text
        assert "add tests/test_coupons.py" not in text
        await press(pilot, "escape", "equals_sign")
        assert "add tests/test_coupons.py" in screen_text(pilot.app)


async def test_without_checkpoints_each_key_says_what_is_missing(home, running):
    (home / "shop").mkdir()
    edit = Event("2", Kind.EDIT, "a.py", changes=[FileChange("a.py", "add", "@@\n+logged = 1")])
    stored([Event("1", Kind.PROMPT, "Go"), edit], cwd=str(home / "shop"))
    async with running() as pilot:
        await press(pilot, *TO_TIMELINE)
        assert "no checkpoints" in screen_text(pilot.app)
        for key in "BF":
            await press(pilot, key)
            assert "sessions hooks install" in notices(pilot.app)[-1]
        await press(pilot, "D")
        assert "No check passed" in notices(pilot.app)[-1]
        await press(pilot, "equals_sign")
        assert "+logged = 1" in screen_text(pilot.app)


async def test_checkpoints_are_said_to_be_on_only_for_a_session_that_has_them(demo, running, cli):
    for agent in ("claude", "codex"):
        cli("hooks", "install", "--agent", agent, "--yes")
    async with running(demo=True) as pilot:
        await press(pilot, *TO_TIMELINE)
        assert "checkpoints on" in screen_text(pilot.app)
        await press(pilot, "escape", "down", *TO_TIMELINE)
        assert "no checkpoints" in screen_text(pilot.app)


async def test_a_small_terminal_goes_to_the_timeline_and_keeps_search_and_back(demo, running):
    async with running((80, 24), demo=True) as pilot:
        await press(pilot, *TO_TIMELINE)
        assert view_of(pilot).size.height >= 17
        footer = screen_text(pilot.app).splitlines()[-1]
        assert "/ search" in footer
        assert "esc back" in footer
        await press(pilot, "tab")
        assert "Ledger at step" in screen_text(pilot.app)
        await press(pilot, "tab")
        assert view_of(pilot).size.height >= 17


async def test_a_run_of_todo_lists_is_one_row_and_a_new_day_is_marked(running):
    monday = time.mktime((2026, 5, 4, 12, 0, 0, 0, 0, -1))
    lists = [
        Event(f"t{count}", Kind.TODOS, todos=[Todo("Work")] * count, time=monday)
        for count in range(1, 6)
    ]
    stored([*lists, Event("p", Kind.PROMPT, "Go on", time=monday + 86_400)])
    async with running() as pilot:
        await press(pilot, *TO_TIMELINE)
        text = screen_text(pilot.app)
        assert re.findall(r"☐ 0 of (\d) todos? done", text) == ["5"]
        assert "── Tue 05 May 2026" in text
        await press(pilot, "up", "enter")
        assert "0 of 2 todos done" in screen_text(pilot.app)


async def test_times_durations_and_a_question_are_shown(running):
    began = time.mktime((2026, 5, 4, 9, 30, 0, 0, 0, -1))
    stored(
        [
            Event("1", Kind.COMMAND, "make", time=began, ended=began + 200, exit_code=0),
            Event("2", Kind.READ, "a.py", time=began + 201),
            call_event({}, "3", "AskUserQuestion", QUESTIONS, line=1, time=began + 202),
        ]
    )
    async with running((80, 24)) as pilot:
        await press(pilot, *TO_TIMELINE)
        text = screen_text(pilot.app)
        assert re.search(r"09:30 1 +\$ make +3m 20s", text)
        assert text.count("09:33") == 1
        assert re.search(r"\? Which database\?.*\n.*- SQLite: One file", text)
        assert "not answered" in text
