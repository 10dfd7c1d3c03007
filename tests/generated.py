"""The parts of the docs that come from the code: python -m tests.generated"""

import re
from pathlib import Path

from sessions.tui import keys
from tests import json_reference
from tests.indexers import abilities

DOCS = Path(__file__).resolve().parents[1] / "docs"
EXAMPLE = DOCS.parent / "examples" / "failing_commands.py"
_PART = re.compile(r"(?<=<!-- generated -->\n).*?(?=<!-- end -->)", re.DOTALL)


def _keys():
    rows = (
        (
            f"`{place}.{key.action}`",
            " ".join(f"`{spelling}`" for spelling in keys.spelled(place, key, {})),
            key.description,
        )
        for place, listed in keys.TABLE.items()
        for key in listed
    )
    return "| Id | Keys | Does |\n|---|---|---|\n" + "".join(
        f"| {' | '.join(row)} |\n" for row in rows
    )


def pages():
    """What each page should hold."""
    parts = {
        DOCS / "cli.md": json_reference.commands_table(),
        DOCS / "json.md": json_reference.json_page(),
        DOCS / "app.md": _keys(),
        DOCS / "python.md": f"```python\n{EXAMPLE.read_text('utf-8')}```\n",
    }
    written = {
        page: _PART.sub(lambda _, part=part: part, page.read_text("utf-8"))
        for page, part in parts.items()
    }
    return written | {abilities.PAGE: abilities.page()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8")
