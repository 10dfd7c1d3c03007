"""The diff of a whole session, or of what came after its last green run."""

from rich.text import Text

from sessions import debug
from sessions.errors import SessionsError
from sessions.model.events import Kind, Status
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.rewind.alignment import Alignment
from sessions.rewind.stretches import changes_after, last_green
from sessions.store.history import History
from sessions.tui.dialogs.base import TextDialog, Writer
from sessions.tui.dialogs.diff import written
from sessions.tui.widgets.text import diff_lines, plain, wrapped
from sessions.views.steps import step_row

_LOGGED_LINES = 20_000


def session_diff_dialog(session: Session) -> TextDialog:
    return TextDialog("What the whole session changed", lambda history: _after(history, session, 0))


def green_diff_dialog(session: Session) -> TextDialog:
    def look(history: History) -> Writer:
        green = last_green(history, session)
        heading = plain(f"✓ {one_line(green.command, 80)} passed at step {green.step}", "good")
        changes = _after(history, session, green.step)
        return lambda width: [heading, Text(), *changes(width)]

    return TextDialog("What changed since the last green run", look)


def _after(history: History, session: Session, step: int) -> Writer:
    try:
        alignment = Alignment(history, session)
        changes, remark = changes_after(alignment, step)
    except SessionsError as error:
        debug.log_error()
        return _logged(history, session, step, str(error))
    return written(alignment.store, changes, remark)


def _logged(history: History, session: Session, step: int, reason: str) -> Writer:
    """Show the log's own diffs step by step, for a session without checkpoints."""
    steps = history.outline(session.number).steps(Kind.EDIT, Kind.COMMAND)
    lines: list[Text] = []
    for event in history.events_at(session.number, [number for number in steps if number > step]):
        if len(lines) > _LOGGED_LINES:
            lines.append(plain(f"… and more from step {event.step} on", "faint"))
            break
        if not event.changes or (event.kind is Kind.EDIT and event.status is not Status.OK):
            continue
        for block in step_row(event, session.cwd).details:
            if block.form == "diff":
                title = plain(f"step {event.step}: {block.title}", "bold")
                lines += [title, *diff_lines(block.text), Text()]
    lead = "These are the logged edits." if lines else "The log shows no edit."
    return lambda width: [*wrapped(f"{lead} {reason}\n", width, "accent"), *lines]
