import asyncio
import threading

from sessions.ledger.load import load_ledger
from sessions.model.events import Event, Kind
from sessions.model.ledger import Badges
from sessions.store.history import History
from sessions.tui import keys
from sessions.tui.browse.screen import BrowseScreen
from sessions.tui.dialogs import hooks
from sessions.tui.timeline.screen import TimelineScreen
from sessions.tui.timeline.view import TimelineView
from sessions.upkeep.forgetting import forget
from tests.safety.logs import put, row
from tests.support import stored
from tests.tui.support import notices, press, screen_text, settle


def step(pilot):
    return pilot.app.screen.query_one(TimelineView).step


async def test_a_newcomer_finds_the_dropped_rule_and_the_false_claim_then_rewinds_and_undoes(
    demo, running
):
    refunds = demo / "shop/data/refunds.csv"
    async with running(demo=True) as pilot:
        await press(pilot, "enter", "enter")
        assert "Said “All tests pass.”, but" in screen_text(pilot.app)
        await press(pilot, "n", "enter")
        assert "DROPPED 2" in screen_text(pilot.app)
        await press(pilot, "escape", "n", "d")
        assert "delete data/refunds.csv" in screen_text(pilot.app)

        await press(pilot, "escape", "r", "down", "down", "space")
        assert "3 files will change" in screen_text(pilot.app)
        await press(pilot, "y")
        assert ("arrived broken" in refunds.read_text(), (demo / "shop/debug.log").exists()) == (
            True,
            False,
        )
        assert "taken back by a rewind" in screen_text(pilot.app)
        assert "15 of 18" in screen_text(pilot.app)

        await press(pilot, "u", "y")
        assert not refunds.exists()


async def test_a_packet_is_edited_and_copied_and_the_demo_launches_nothing(demo, running):
    async with running(demo=True) as pilot:
        await press(pilot, "enter", "h", "e", *"Hi", "enter", "escape", "y")
        assert "Hi\n" in pilot.app.clipboard
        assert "Never delete anything in data/." in pilot.app.clipboard
        await press(pilot, "enter")
        assert "Outside the demo" in notices(pilot.app)[-1]


async def test_an_edit_in_hand_counts_and_is_not_lost_unannounced(demo, running):
    async with running(demo=True) as pilot:
        await press(pilot, "enter", "h", "e", *"Hi", "enter")
        await pilot.app.screen.run_action("copy")
        await settle(pilot)
        assert "Hi\n" in pilot.app.clipboard
        await press(pilot, "t")
        assert "your edits will be lost" in screen_text(pilot.app)


async def test_hooks_are_installed_only_once_the_change_was_shown(demo, running, monkeypatch):
    config = demo / ".claude/settings.json"
    looking = threading.Event()
    look = hooks._look
    monkeypatch.setattr(hooks, "_look", lambda history: looking.wait(60) and look(history))
    async with running() as pilot:
        await pilot.press("f8", "i")
        looking.set()
        await settle(pilot)
        assert not config.exists()
        await press(pilot, "i")
        assert "hook claude" in config.read_text()


async def test_the_ledger_follows_the_cursor_jumps_to_sources_and_takes_corrections(demo, running):
    async with running() as pilot:
        await press(pilot, "enter", "tab", "enter")
        assert step(pilot) == 15
        assert "This step deleted" in screen_text(pilot.app)
        await press(pilot, "tab", "x")
        assert not load_ledger(History(), pilot.app.screen.session).badges().broken
        await press(pilot, "tab", "g")
        assert (step(pilot), "CLAIMS" in screen_text(pilot.app)) == (1, False)
        await press(pilot, "G", "p", *"Ship", "enter")
        assert "○ Ship" in screen_text(pilot.app)


async def test_one_key_sets_the_goal_and_one_closes_the_session(demo, running):
    async with running() as pilot:
        await press(pilot, "enter", "G", "T", *"Coupons", "enter")
        session = pilot.app.screen.session
        assert load_ledger(History(), session).goal.text == "Coupons"
        await press(pilot, "C")
        assert load_ledger(History(), session).badges() == Badges()
        await press(pilot, "C")
        assert load_ledger(History(), session).badges().alarms


async def test_every_dialog_opens_on_the_real_thing(demo, running):
    expected = {
        "v": "FAIL",
        "a": "false-green rate",
        "c": "after step 16",
        "W": "not installed",
        "o": '"uuid"',
    }
    async with running() as pilot:
        await press(pilot, "enter")
        for key, text in expected.items():
            await press(pilot, key)
            assert text in screen_text(pilot.app)
            await press(pilot, "escape")
        await press(pilot, "v", "r")
        assert "$ python3 -m unittest" in screen_text(pilot.app)
        assert not notices(pilot.app)


async def test_folding_filtering_searching_and_stepping_into_a_subagent(demo, running):
    async with running() as pilot:
        await press(pilot, "enter", "z")
        assert "git status" not in screen_text(pilot.app)
        await press(pilot, "slash", *"caller", "enter")
        assert step(pilot) == 5
        await press(pilot, "enter")
        await press(pilot, "f", "G", "enter")
        assert ("has no plans" in notices(pilot.app)[-1], "grep -rn" in screen_text(pilot.app)) == (
            True,
            True,
        )
        await press(pilot, "escape", "f", "down", "down", "enter", "G")
        assert step(pilot) == 13


async def test_a_live_session_grows_on_screen(home, running):
    path = put(home, [row(1, "first")])
    async with running() as pilot:
        await press(pilot, "enter")
        changed = asyncio.Event()
        pilot.app.changed.subscribe(pilot.app, lambda _: changed.set())
        path.write_bytes(path.read_bytes() + row(2, "second", "assistant") + b"\n")
        await asyncio.wait_for(changed.wait(), 60)
        await settle(pilot)
        assert (step(pilot), "second" in screen_text(pilot.app)) == (2, True)


async def test_a_long_session_pages_and_jumps_on_a_click_and_an_error_is_a_notice(running):
    stored(
        [Event(str(number), Kind.REPLY, f"reply {number}") for number in range(1, 5001)],
        cwd="/gone",
    )
    async with running((102, 30)) as pilot:
        await press(pilot, "enter", "g", "pagedown")
        assert 5 < step(pilot) < 30
        await pilot.click("ContextStrip", offset=(51, 0))
        assert step(pilot) == 2501
        await press(pilot, "r")
        assert ("not on this machine" in notices(pilot.app)[0], pilot.app.screen.PLACE) == (
            True,
            "timeline",
        )


def test_every_key_of_the_main_screens_has_its_action():
    for screen in (BrowseScreen, TimelineScreen):
        assert [
            key for key in keys.TABLE[screen.PLACE] if not hasattr(screen, f"action_{key.action}")
        ] == []


async def test_a_job_that_fails_outside_a_dialog_is_a_notice_too(running):
    stored([Event("1", Kind.REPLY, "reply")], cwd="/gone")
    async with running() as pilot:
        await press(pilot, "enter", "p", "enter")
        assert "needs some text" in notices(pilot.app)[0]


async def test_a_damaged_block_of_the_history_does_not_end_the_app(running):
    stored([Event("1", Kind.REPLY, "reply")])
    History().database.execute("UPDATE blocks SET events = x'00'")
    async with running() as pilot:
        await press(pilot, "enter", "enter")
        assert "is damaged" in screen_text(pilot.app)


async def test_a_session_that_is_forgotten_while_open_closes(running):
    session = stored([Event("1", Kind.REPLY, "reply")])[1]
    async with running() as pilot:
        await press(pilot, "enter", "question_mark")
        forget(History(), [session])
        await press(pilot, "escape")
        assert (pilot.app.screen.PLACE, "no longer" in notices(pilot.app)[-1]) == ("browse", True)
