"""A step as its log has it."""

from functools import partial

from rich.text import Text

from sessions.model.events import Event
from sessions.model.session import Session
from sessions.tui.dialogs.base import TextDialog
from sessions.tui.widgets.text import wrapped
from sessions.views.record import record_of


class RecordDialog(TextDialog):
    def __init__(self, session: Session, event: Event) -> None:
        super().__init__(
            f"The record of step {event.step}",
            lambda _: partial(_lines, *record_of(session, event)),
        )


def _lines(origin: str, record: str, width: int) -> list[Text]:
    lines = wrapped(record, width)
    for line in lines:
        line.highlight_regex(r'^\s*"[^"]*":', "info")
    return [*wrapped(origin, width, "faint"), Text(), *lines]
