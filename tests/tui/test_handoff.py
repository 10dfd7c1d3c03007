import os

from tests.handoff.support import limit, prompt, session_of
from tests.running.support import claude_open
from tests.tui.support import press, screen_text


async def test_it_asks_before_a_second_agent_starts_beside_an_open_one(running, home, monkeypatch):
    for module in ("start", "delivery"):
        monkeypatch.setattr(f"sessions.handoff.{module}.find_program", lambda name: name)
    session_of([prompt("Fix the cart."), limit()], os.getcwd())
    claude_open(home, "s1", status="idle")
    async with running() as pilot:
        await press(pilot, "ctrl+o", "enter")
        assert "is still open" in screen_text(pilot.app)

        await press(pilot, "enter")
        assert pilot.app.return_value is None

        await press(pilot, "enter", "down", "enter")
    assert pilot.app.return_value.folder == os.getcwd()
