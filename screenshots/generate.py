"""Takes every screenshot from the demo: python -m screenshots.generate"""

import asyncio
import re
from pathlib import Path

from sessions.demo.stage import staged
from sessions.tui.app import SessionsApp
from tests.tui.support import press, settle

FOLDER = Path(__file__).resolve().parent
WIDE = (132, 34)
SMALL = (80, 24)
# A name, the terminal's size, the theme, and the keys that lead there.
SHOTS = [
    ("timeline", WIDE, "ink", ["enter", "enter"]),
    ("browse", WIDE, "ink", []),
    ("search", WIDE, "ink", [*"tets fail"]),
    ("compaction", WIDE, "ink", ["enter", "]", "enter"]),
    ("rewind", WIDE, "ink", ["enter", "N", "r"]),
    ("handoff", WIDE, "ink", ["enter", "h"]),
    ("verify", WIDE, "ink", ["enter", "v"]),
    ("paper", WIDE, "paper", ["down", "down", "enter", "enter"]),
    ("small", SMALL, "ink", ["enter", "enter"]),
]


async def shoot(size: tuple[int, int], theme: str, keys: list[str]) -> str:
    app = SessionsApp(demo=True)
    app.wear(theme)
    async with app.run_test(size=size) as pilot:
        await settle(pilot)
        await press(pilot, *keys)
        return app.export_screenshot(simplify=True)


def main() -> None:
    with staged():
        for name, *shot in SHOTS:
            picture = asyncio.run(shoot(*shot))
            # The pictures must need nothing from the network.
            (FOLDER / f"{name}.svg").write_text(
                re.sub(r"@font-face \{.*?\}", "", picture, flags=re.DOTALL), "utf-8"
            )


if __name__ == "__main__":
    main()
