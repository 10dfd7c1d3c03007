from tests.tui.support import press, screen_text, type_in


async def test_the_preview_is_the_brief_until_there_is_a_hit(demo, running):
    async with running() as pilot:
        assert "Checks" in screen_text(pilot.app)

        await type_in(pilot, "discount")

        assert "It said" not in screen_text(pilot.app)


async def test_a_session_opens_on_its_brief_and_any_key_turns_the_page(demo, running):
    async with running(size=(80, 24)) as pilot:
        await press(pilot, "enter")
        assert "enter: the timeline" in screen_text(pilot.app)
        assert "State" in screen_text(pilot.app)

        for key in ("enter", "up"):
            await press(pilot, key)
            assert "enter: the timeline" not in screen_text(pilot.app)
            await press(pilot, "b")
            assert "enter: the timeline" in screen_text(pilot.app)
