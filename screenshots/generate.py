"""Takes every screenshot from the demo: python -m screenshots.generate

With a folder and a size, as in `python -m screenshots.generate /tmp/shots 80x24`, it takes them all
at that size, to be looked at.
"""

import asyncio
import re
import sys
from pathlib import Path
from typing import NamedTuple

from sessions.demo.stage import staged
from sessions.search.background import refresh_in_background
from sessions.tui.app import SessionsApp
from tests.tui import busy_day
from tests.tui.support import press, settle

FOLDER = Path(__file__).resolve().parent
WIDE = (132, 34)
SMALL = (80, 24)

Size = tuple[int, int]


class Shot(NamedTuple):
    name: str
    keys: list[str]
    size: Size = WIDE
    theme: str = "ink"


DEMO_SHOTS = [
    Shot("timeline", ["enter", "enter"]),
    Shot("browse", []),
    Shot("search", [*"tets fail"]),
    Shot("compaction", ["enter", "]", "enter"]),
    Shot("rewind", ["enter", "N", "r"]),
    Shot("handoff", ["enter", "h"]),
    Shot("verify", ["enter", "v"]),
    Shot("paper", ["down", "down", "enter", "enter"], theme="paper"),
    Shot("small", ["enter", "enter"], SMALL),
]
BUSY_DAY_SHOTS = [
    Shot("home", ["down"], (170, 34)),
    Shot("home-small", [], SMALL),
    Shot("unfinished", ["f3"]),
    Shot("usage", ["f4", "tab"]),
]


async def picture(shot: Shot) -> str:
    app = SessionsApp(demo=True)
    app.wear(shot.theme)
    async with app.run_test(size=shot.size) as pilot:
        await settle(pilot)
        await press(pilot, *shot.keys)
        svg = app.export_screenshot(simplify=True)
    # Without this, some viewers drop the spaces that a run of text begins with.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    # The pictures must need nothing from the network.
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)


def take(shots: list[Shot], folder: Path, size: Size | None) -> None:
    for shot in shots:
        svg = asyncio.run(picture(shot._replace(size=size or shot.size)))
        (folder / f"{shot.name}.svg").write_text(svg, "utf-8")


def main(words: list[str]) -> None:
    folder = FOLDER
    size = None
    if words:
        folder = Path(words[0]).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        columns, lines = words[1].split("x")
        size = (int(columns), int(lines))
    with staged() as home:
        take(DEMO_SHOTS, folder, size)
        busy_day.add_month(home)
        busy_day.add_running(home)
        refresh_in_background(lambda *_: None)
        take(BUSY_DAY_SHOTS, folder, size)


if __name__ == "__main__":
    main(sys.argv[1:])
