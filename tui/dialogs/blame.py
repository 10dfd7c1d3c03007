"""A file with the author of each line, and under it why the line at the cursor is there."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget

from sessions.blame.lines import blame
from sessions.blame.model import Blame, BlamedLine
from sessions.model.events import Event
from sessions.model.session import Session
from sessions.search.refresh import refresh
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.asking import Ask, Choose
from sessions.tui.dialogs.base import Dialog
from sessions.tui.widgets.line import LineWidget
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.text import plain
from sessions.views import blame as view
from sessions.views.changed_files import files_to_blame
from sessions.workspace import workspace_of

if TYPE_CHECKING:
    from sessions.tui.screen import SessionScreen

Visit = Callable[[Session, int], object]  # Shows a session at a step.
_OFFERED_FILES = 200
_ABOUT_LINES = 5


def start_blame(
    screen: "SessionScreen", session: Session, event: Event | None, visit: Visit
) -> None:
    """Open blame for the one file that the step changed. Anywhere else, ask which file."""

    def look(history: History) -> tuple[str, list[str], list[str]]:
        workspace = workspace_of(history, session)
        return workspace.root, *files_to_blame(history, session, workspace, event)

    def choose(found: tuple[str, list[str], list[str]]) -> None:
        root, of_step, others = found

        def show(target: str) -> None:
            screen.app.push_screen(BlameDialog(root, target, visit, session=session, event=event))

        def ask() -> None:
            screen.app.push_screen(Ask("Blame a file, FILE:LINE or a commit", show))

        paths = [*of_step, *others][:_OFFERED_FILES]
        if len(of_step) == 1:
            show(of_step[0])
        elif paths:
            choices = {path: partial(show, path) for path in paths}
            screen.app.push_screen(Choose("Blame", {**choices, "Another file, or a commit…": ask}))
        else:
            ask()

    jobs.run(screen, "blame", look, choose)


class _Listing(LineList):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Text] = [Text("One moment…", "faint")]

    @property
    def count(self) -> int:
        return len(self.rows)

    def draw(self, index: int, width: int) -> list[Text]:
        return [self.rows[index]]


class BlameDialog(Dialog):
    PLACE = "blame"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(
        self, root: str, target: str, visit: Visit, *, session: Session, event: Event | None
    ) -> None:
        """It opens at the first line that `event` of `session` wrote, if there is one."""
        super().__init__(f"Blame: {target}")
        self._root = root
        self._target = target
        self._visit = visit
        self._opening = (session.number, event.step if event else 0)
        self._lines: list[BlamedLine] = []
        self._remarks: list[str] = []
        self._listing = _Listing()
        self._about = LineWidget(self._about_line)
        self._labels = view.Labels(self.app.history)

    def body(self) -> Iterable[Widget]:
        return [self._listing, self._about]

    def on_mount(self) -> None:
        self.load(self._blame, self._show)

    def on_line_list_moved(self) -> None:
        self._about.redraw()

    def on_line_list_chosen(self) -> None:
        self.action_visit()

    def action_visit(self) -> None:
        author = self._lines[self._listing.cursor].author if self._lines else None
        if author is None:
            self.app.tell("No known step wrote this line.")
            return
        self.dismiss()
        self._visit(author.session, author.event.step)

    def _blame(self, history: History) -> Blame:
        refresh(history.database)
        return blame(history, self._target, os.path.realpath(self._root))

    def _show(self, found: Blame) -> None:
        self._lines = found.lines
        self._remarks = found.remarks
        names = [self._labels.of_line(line) for line in found.lines]
        width = max((len(name.text) for name in names), default=0)
        rows = []
        for line, name, text in zip(found.lines, names, view.masked_texts(found), strict=True):
            place = f"{line.path}:{line.number or ''}" if found.commit else f"{line.number:4}"
            label = plain(name.text.ljust(width), name.tone)
            rows.append(Text.assemble(label, plain(f" {place} │ ", "faint"), plain(text[:400])))
        self._listing.rows = rows or [Text("There is no line of text to blame.", "muted")]
        self._listing.redraw()
        steps = [
            line.author and (line.author.session.number, line.author.event.step)
            for line in found.lines
        ]
        self._listing.go(steps.index(self._opening) if self._opening in steps else 0, centred=True)

    def _about_line(self, width: int) -> list[Text]:
        lines = [Text("─" * width, "rule")]
        line = self._lines[self._listing.cursor] if self._lines else None
        if line and line.author:
            lines.append(plain(view.heading_of(line.author, self._labels), "bold"))
            lines += [plain(told.text, told.tone) for told in view.about_author(line.author)]
        elif line:
            lines.append(plain("No known step wrote this line.", "muted"))
            if line.commit:
                lines.append(plain(f"{line.commit.id[:7]} {line.commit.subject}", "muted"))
            lines += [plain(remark, "faint") for remark in self._remarks]
        return lines + [Text()] * (_ABOUT_LINES - len(lines))
