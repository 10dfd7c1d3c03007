import os

from rich.cells import cell_len

from sessions import folders
from sessions.search import postings
from sessions.search.engine import Searcher
from sessions.store.history import History
from tests.safety.logs import put, row
from tests.tui.support import notices, press, screen_text, type_in


def titles(pilot):
    return [listed.session.title for listed in pilot.app.screen.listing.rows]


async def test_a_typo_finds_the_session_and_enter_opens_it_at_the_hit(demo, running):
    async with running() as pilot:
        await type_in(pilot, "runbok")
        assert titles(pilot) == ["Split the billing worker"]
        assert "“runbook” for “runbok”" in screen_text(pilot.app)
        await type_in(pilot, "qqxx")
        assert "nothing found" in screen_text(pilot.app)
        await press(pilot, "escape")
        await type_in(pilot, "刷新")
        await press(pilot, "enter")
        assert "1 of 6" in screen_text(pilot.app)


async def test_rough_results_of_a_keystroke_are_followed_by_exact_ones(demo, running, monkeypatch):
    monkeypatch.setattr(postings, "_MANY_WHEN_QUICK", 1)
    async with running() as pilot:
        await type_in(pilot, "test")
        screen = pilot.app.screen
        for _ in range(100):
            if not screen.listing.rough:
                break
            await pilot.pause(0.1)
        searcher = Searcher(History())
        exact = searcher.search("test").total
        assert screen.listing.counts.total() == exact > searcher.search("test", quick=True).total


async def test_tabs_filters_the_tree_and_the_order(demo, running):
    async with running() as pilot:
        await press(pilot, "right")
        assert titles(pilot)[1].startswith("List every caller")
        await press(pilot, "left", "tab", "tab")
        assert {listed.session.agent for listed in pilot.app.screen.listing.rows} == {"codex"}
        await press(pilot, "shift+tab", "shift+tab", "ctrl+s", "ctrl+s")
        assert titles(pilot)[:2] == [
            "Add the WELCOME15 coupon to checkout",
            "Fix the flaky checkout test",
        ]
        await type_in(pilot, "has:bro")
        await press(pilot, "tab")
        assert (pilot.app.screen.listing.list_query.query, len(titles(pilot))) == (
            "has:broken-rule",
            1,
        )


async def test_it_opens_on_this_project_and_one_key_resumes_in_its_folder(
    demo, running, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    os.chdir(demo / "billing-api")
    async with running() as pilot:
        assert len(titles(pilot)) == 2
        await press(pilot, "ctrl+y")
        assert "codex resume 019b6f2a" in pilot.app.clipboard
        await press(pilot, "f2", "ctrl+u", *"Mine", "enter")
        assert titles(pilot)[0] == "Mine"
        await press(pilot, "ctrl+r")
        assert "not installed" in notices(pilot.app)[-1]
        monkeypatch.setattr("sessions.handoff.start.find_program", lambda name: name)
        await press(pilot, "ctrl+r")
    assert (pilot.app.return_value.argv[:2], pilot.app.return_value.folder) == (
        ("codex", "resume"),
        os.getcwd(),
    )


async def test_with_no_history_it_says_where_it_looked_and_offers_the_demo(running):
    async with running() as pilot:
        assert os.path.join("~", ".codex") in screen_text(pilot.app)
        await press(pilot, "enter")
    assert pilot.app.return_value == "demo"


async def test_markup_and_escapes_in_a_log_are_shown_as_text_and_wide_characters_line_up(
    home, running
):
    hostile = "[bold red]x[/] \x1b[2J 中文 ✅ [@click=app.quit]y[/] <b>z</b> &#27;"
    put(home, [row(1, hostile, gitBranch="[/]"), row(2, f"`a` {hostile}", "assistant")])
    async with running((80, 24)) as pilot:
        for keys in ([], ["enter"], ["a"], ["escape", "h"]):
            await press(pilot, *keys)
            text = screen_text(pilot.app)
            assert ("[bold red]x[/]" in text, "\x1b" in text) == (True, False)
            assert set(map(cell_len, text.splitlines())) == {80}


async def test_the_config_remaps_keys_and_the_footer_and_help_follow(demo, running):
    folders.config_file().parent.mkdir(parents=True)
    folders.config_file().write_text(
        'theme = "paper"\n[keys]\n"browse.open" = "f9"\n"browse.fly" = "f"'
    )
    async with running() as pilot:
        assert ("f9 open" in screen_text(pilot.app), pilot.app.theme) == (True, "paper")
        assert "browse.fly" in notices(pilot.app)[0]
        await press(pilot, "question_mark")
        assert "Open the session at the hit" in screen_text(pilot.app)
        await press(pilot, "escape", "f9")
        assert pilot.app.screen.PLACE == "timeline"
