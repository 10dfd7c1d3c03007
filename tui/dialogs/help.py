"""The keys of a screen, and what its signs mean."""

from collections.abc import Mapping
from functools import partial

from rich.text import Text

from sessions.tui import keys
from sessions.tui.dialogs.base import TextDialog
from sessions.tui.widgets.text import hanging, plain
from sessions.views.listing import RELATIONS
from sessions.views.status import SIGNS

_PLACES = {
    "browse": {"browse": "KEYS"},
    "timeline": {"timeline": "KEYS", "ledger": "IN THE LEDGER", "list": "MOVING"},
}
_LEGENDS = {
    "browse": {
        "RUNNING": {
            f"{SIGNS['asking']} asking": "It waits for your approval or your answer",
            f"{SIGNS['limited']} limited": "It has hit a usage limit",
            f"{SIGNS['idle']} idle": "Its turn has ended",
            f"{SIGNS['working']} working": "The time is that of its turn",
        },
        "SIGNS": {sign: f"A {name}" for name, sign in RELATIONS.items()}
        | {"↳2": "It has two subagents", "…": "Not analysed yet, which is not the same as clean"},
        "SEARCH": {
            '"two words"  -word': "A phrase; leave out sessions with a word",
            "agent: project:": "Also branch:. Tab completes a filter",
            "since: until:": "3d, 2w, yesterday, 2026-05-31",
            "in:": "prompts, replies, commands, edits, output, title",
            "file:cart.py": "Sessions that changed this file",
            "has:": (
                "broken-rule, false-claim, open-items, dropped, failing-check, compaction, archived"
            ),
        },
    },
    "timeline": {
        "SIGNS": {
            "❯  ●": "You; the agent",
            "$  ±  ↳": "A command; an edit; a subagent",
            "◆": "A checkpoint was taken here",
            "▂▅┃": "The size of the context, and a compaction. A click jumps there",
        }
    },
}
_COLUMN = 24


def help_dialog(place: str, remapped: Mapping[str, str]) -> TextDialog:
    sections = {heading: _keys_of(part, remapped) for part, heading in _PLACES[place].items()}
    return TextDialog("Help", lambda _: partial(_lines, sections | _LEGENDS[place]))


def _keys_of(place: str, remapped: Mapping[str, str]) -> dict[str, str]:
    """A key that the config gives to one action is lost to the action that had it."""
    described = {}
    for key in keys.TABLE[place]:
        signs = " ".join(keys.spelled(place, key, remapped))
        if signs not in described or f"{place}.{key.action}" in remapped:
            described[signs] = key.description
    return described


def _lines(sections: dict[str, dict[str, str]], width: int) -> list[Text]:
    lines = []
    for heading, rows in sections.items():
        lines += [Text(), plain(heading, "heading")]
        for sign, meaning in rows.items():
            lines += hanging(plain(sign.ljust(_COLUMN), "key"), meaning, width)
    return lines[1:]
