"""Finds the step after which a command fails."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType

from sessions import debug
from sessions.bisect import checks
from sessions.bisect.model import BisectRequest, Run
from sessions.bisect.search import CancelledError, bisect
from sessions.errors import SessionsError
from sessions.model.session import Session
from sessions.model.text import counted
from sessions.rewind import moments
from sessions.rewind.alignment import Alignment
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.asking import Ask, Choose
from sessions.tui.dialogs.base import Dialog
from sessions.tui.widgets.text import report_lines
from sessions.views import bisect as view
from sessions.views.lines import Line

if TYPE_CHECKING:
    from sessions.tui.screen import SessionScreen


def start_bisect(screen: "SessionScreen", session: Session, jump: Callable[[int], object]) -> None:
    """A command from a log is shown, and can be changed, before it runs."""

    def offer(history: History) -> checks.Offer | None:
        moments.require_checkpoints(Alignment(history, session))
        with debug.suppress(SessionsError):
            return checks.offered_check(history, session)
        return None

    def ask(check: checks.Offer | None) -> None:
        offered = check.request if check else BisectRequest(command="")

        def run(command: str) -> None:
            request = offered if command == offered.command else BisectRequest(command=command)
            screen.app.push_screen(BisectDialog(session, request, jump))

        title = f"Bisect. {check.reason}" if check else "Bisect with this command"
        screen.app.push_screen(Ask(title, run, offered.command, "A command that fails now"))

    jobs.run(screen, "bisect", offer, ask)


class BisectDialog(Dialog):
    PLACE = "bisect"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(
        self, session: Session, request: BisectRequest, jump: Callable[[int], object]
    ) -> None:
        super().__init__(f"Bisect: {request.command}")
        self._session = session
        self._request = request
        self._jump = jump
        self._is_searching = False
        self._step: int | None = None

    def on_mount(self) -> None:
        self._start()

    def action_go(self) -> None:
        if step := self._culprit():
            self.dismiss()
            self._jump(step)

    def action_rewind(self) -> None:
        from sessions.tui.dialogs.rewind import rewind_dialog

        if step := self._culprit():
            self.action_go()
            self.app.push_screen(rewind_dialog(self._session, step, False))

    def action_fork(self) -> None:
        from sessions.tui.dialogs.fork import ForkDialog

        if step := self._culprit():
            self.action_go()
            self.app.push_screen(ForkDialog(self._session, step))

    def action_in_place(self) -> None:
        def again() -> None:
            self._request = replace(self._request, in_place=True)
            self._start()

        if not self._is_searching:
            choice = "Rewind the workspace for each run, and put it back afterwards"
            self.app.push_screen(Choose("Bisect in place?", {choice: again}))

    def _culprit(self) -> int | None:
        if self._step is None:
            self.app.tell("No step is named yet." if self._is_searching else "No step was named.")
        return self._step

    def _start(self) -> None:
        self._is_searching = True
        self._step = None
        self.load(self._search, self._finish)

    def _search(self, history: History) -> tuple[int | None, list[Line]]:
        alignment = Alignment(history, self._session)
        try:
            result = bisect(alignment, self._request, self._progress, jobs.superseded)
        except CancelledError:
            return None, []
        step = result.verdict.step
        lines = [
            *(Line(warning, "accent") for warning in result.warnings),
            *view.report(result),
            Line(),
            *map(view.run_line, result.runs),
        ]
        return (step.step if step else None), lines

    def _progress(self, label: str, runs_left: int, runs: list[Run]) -> None:
        testing = Line(f"  testing {label}; about {counted(runs_left, 'run')} to go", "faint")
        self.call_later(self.page.show, partial(report_lines, [*map(view.run_line, runs), testing]))

    def _finish(self, found: tuple[int | None, list[Line]]) -> None:
        self._step, lines = found
        self._is_searching = False
        self.page.show(partial(report_lines, lines))
