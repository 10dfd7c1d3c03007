"""What changed on disk."""

from collections.abc import Sequence

from rich.text import Text

from sessions.checkpoints import diffs
from sessions.checkpoints.diffs import Changed
from sessions.checkpoints.store import Store
from sessions.model.events import Event
from sessions.model.session import Session
from sessions.rewind.alignment import Alignment
from sessions.rewind.marks import step_diff
from sessions.store.history import History
from sessions.tui.dialogs.base import TextDialog, Writer
from sessions.tui.widgets.text import diff_lines, plain
from sessions.workspace import WorkspaceError

_DIFFED_FILES = 100


def step_diff_dialog(session: Session, event: Event) -> TextDialog:
    def look(history: History) -> Writer:
        try:
            alignment = Alignment(history, session)
        except WorkspaceError:
            return _logged(event)
        changes, grade, store = step_diff(alignment, event.step)
        if grade != "exact" and not any(change.action != "unknown" for change in changes):
            return _logged(event)
        return written(
            store,
            changes,
            "" if grade == "exact" else f"No hook took checkpoints here: this is {grade}.",
        )

    return TextDialog(f"What step {event.step} changed", look)


def written(store: Store, changes: Sequence[Changed], remark: str = "") -> Writer:
    lines = [plain(remark, "accent"), Text()] if remark else []
    for place, change in enumerate(changes):
        lines.append(plain(f"{change.action} {change.path}", "bold"))
        lines += [*diff_lines(diffs.hunks(store, *change)), Text()] if place < _DIFFED_FILES else []
    return lambda _: lines or [plain("No file changed.", "muted")]


def _logged(event: Event) -> Writer:
    lines = [
        plain("There is no checkpoint around this step. The log has only this:", "accent"),
        Text(),
    ]
    for change in event.changes:
        lines += [plain(f"{change.action} {change.path}", "bold"), *diff_lines(change.diff), Text()]
    return lambda _: (
        lines
        if event.changes
        else [plain("No checkpoint or log shows what this step changed.", "accent")]
    )
