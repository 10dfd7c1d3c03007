"""How the smallest terminal looks. To accept a change, delete the snapshot and run this twice."""

import re
import time
from pathlib import Path

import pytest

from tests.tui.support import press, screen_text

SCREENS = {
    "browse": [],
    "brief": ["enter"],
    "timeline": ["down", "down", "enter", "enter"],
    "compaction": ["enter", "]", "enter"],
}


@pytest.fixture(autouse=True)
def at_noon(home):
    """Near midnight, a date would cut through the demo's timelines."""
    with pytest.MonkeyPatch.context() as patched:
        patched.setenv("TZ", f"NOON{time.gmtime().tm_hour - 12:+}")
        getattr(time, "tzset", bool)()
        yield
    getattr(time, "tzset", bool)()


@pytest.mark.parametrize("name", SCREENS)
async def test_it_looks_as_it_did(demo, running, name):
    snapshot = Path(__file__).with_name("snapshots") / f"{name}.txt"
    async with running((80, 24), demo=True) as pilot:
        await press(pilot, *SCREENS[name])
        text = "".join(f"{line.rstrip()}\n" for line in screen_text(pilot.app).splitlines())
    text = re.sub(r"[ \d]\d [A-Z][a-z]{2} │", "DD Mon │", text)
    # The timeline shows the time wherever a minute begins, which depends on when the test runs.
    text = re.sub(r"(?m)^(│.)\d\d:\d\d", r"\1     ", text)
    if not snapshot.exists():
        snapshot.write_text(text, "utf-8")
        pytest.fail("A new snapshot was written. Look at it.")
    assert text == snapshot.read_text("utf-8")
