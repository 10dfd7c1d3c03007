"""A session and its fork side by side, from the step at which they part."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from sessions.model.session import Session
from sessions.model.text import folder_name, one_line
from sessions.store.forks import ForkPoint
from sessions.store.prompts import prompt_behind
from sessions.tui import jobs, keys
from sessions.tui.dialogs.base import Dialog
from sessions.tui.timeline.rows import StepList, notes_on
from sessions.tui.timeline.view import TimelineView
from sessions.tui.widgets.line import LineWidget
from sessions.tui.widgets.text import plain


class CompareDialog(Dialog):
    PLACE = "compare"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)
    AUTO_FOCUS = "TimelineView"

    def __init__(self, point: ForkPoint, visit: Callable[[Session, int], object]) -> None:
        super().__init__(point.parent.title)
        self._point = point
        self._visit = visit
        self._prompt = prompt_behind(self.app.history, point.parent, point.parent_step - 1)
        self._original = TimelineView("pane")
        self._fork = TimelineView("pane")

    def body(self) -> Iterable[Widget]:
        return [LineWidget(self._head), Horizontal(self._original, self._fork, id="sides")]

    def on_mount(self) -> None:
        point = self._point
        self.call_after_refresh(self._fill, self._original, point.parent, point.parent_step)
        self.call_after_refresh(self._fill, self._fork, point.fork, point.fork_step)

    def action_switch_side(self) -> None:
        (self._fork if self._original.has_focus else self._original).focus()

    def action_visit(self) -> None:
        view = self._fork if self._fork.has_focus else self._original
        if view.step_list:
            self.dismiss()
            self._visit(view.step_list.session, view.step or view.step_list.session.steps)

    def _fill(self, view: TimelineView, session: Session, first: int) -> None:
        side = "fork" if view is self._fork else "original"
        view.border_title = Content(
            one_line(f"{side}: {session.agent}, {folder_name(session.cwd)}")
        )
        step_list = StepList(self.app.history, session)
        step_list.first = first
        view.load(step_list, None, None)
        view.action_first()
        jobs.run(self, side, partial(notes_on, session=session), view.annotate)

    def _head(self, width: int) -> list[Text]:
        shared = f"The two are the same up to step {self._point.parent_step - 1}."
        lines = [plain(shared, "muted")]
        if self._prompt:
            lines.append(plain(f"❯ {one_line(self._prompt.text, width)}", "bold"))
        return lines
