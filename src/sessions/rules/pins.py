"""The pins that outlast a session: a project's, and those that hold everywhere."""

from typing import Literal

from msgspec import Struct

from sessions import seal
from sessions.ledger.corrections import EVERYWHERE
from sessions.model.text import counted, one_line
from sessions.store import corrections
from sessions.store.history import History

NOTE_BYTES = 1500
_HEADING = "The user's standing rules. They hold for this whole session, and for any subagent:"
_ESCAPED_BYTES = 20  # Some agents write the marker's brackets and quotes as entities.


class StandingPin(Struct, kw_only=True):
    id: str
    text: str
    scope: Literal["project", "everywhere"]
    created: float
    check: str = ""
    files: str = ""
    count: int | None = None
    sessions: list[str] = []  # Where it was said, if it began as a suggestion.
    guarded: bool = False  # The guard can tell a step that breaks it.
    told: bool = True  # It fits in what a new session is told.
    enforced: int = 0  # How many steps the guard stopped for it.
    broken: int = 0  # In how many sessions a step broke it.

    @property
    def wording(self) -> str:
        """On one line, with the command or files that decide it."""
        text = one_line(self.text, len(self.text))
        spec = self.check or self.files
        return f"{text} (`{spec}`)" if spec and spec not in text else text


def standing_pins(history: History, project: str) -> list[StandingPin]:
    """The project's first, and the oldest first. Dismissed ones are left out."""
    rows = corrections.standing_pins(history.database, project, EVERYWHERE)
    return [
        StandingPin(
            id=pin_id,
            text=text,
            scope="everywhere" if scope == EVERYWHERE else "project",
            created=created,
            check=check,
            files=files,
            count=count,
        )
        for pin_id, text, scope, created, check, files, count in rows
    ]


def note_for_model(history: History, project: str) -> str:
    """The pins as a note of at most `NOTE_BYTES`. Empty if there is no pin."""
    pins = standing_pins(history, project)
    return _note(pins, fitting(pins)) if pins else ""


def fitting(pins: list[StandingPin]) -> list[StandingPin]:
    """The pins that a new session is told. A rule is given whole or not at all."""
    if _fits(pins, pins):
        return pins
    told: list[StandingPin] = []
    for pin in pins:
        if _fits(pins, [*told, pin]):
            told.append(pin)
    return told


def _fits(pins: list[StandingPin], told: list[StandingPin]) -> bool:
    return len(_note(pins, told).encode()) + _ESCAPED_BYTES <= NOTE_BYTES


def _note(pins: list[StandingPin], told: list[StandingPin]) -> str:
    lines = [_HEADING, *dict.fromkeys(f"- {pin.wording}" for pin in told)]
    if len(told) < len(pins):
        left = counted(len(pins) - len(told), "more rule")
        lines.append(f"{left} did not fit here. `sessions rules` prints them all.")
    return seal.note("pins", "\n".join(lines))
