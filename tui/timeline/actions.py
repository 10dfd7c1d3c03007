"""What can be done from a step of the timeline. Each dialog is loaded when it is first opened."""

import os
from functools import partial

from sessions.model.session import Session
from sessions.model.text import folder_name
from sessions.store.forks import ForkPoint, fork_point, forks_of
from sessions.store.history import History
from sessions.tui import jobs
from sessions.tui.dialogs.asking import Ask, Choose
from sessions.tui.screen import SessionScreen
from sessions.tui.timeline.view import TimelineView


class StepActions(SessionScreen):
    _view: TimelineView

    @property
    def session(self) -> Session:
        raise NotImplementedError

    def visit(self, session: Session, step: int) -> None:
        """Show a step of this session, or of another."""
        raise NotImplementedError

    def action_raw(self) -> None:
        from sessions.tui.dialogs.record import RecordDialog

        if event := self._view.event:
            self.app.push_screen(RecordDialog(self.session, event))

    def action_diff(self) -> None:
        from sessions.tui.dialogs.diff import step_diff_dialog

        if event := self._view.event:
            self.app.push_screen(step_diff_dialog(self.session, event))

    def action_rewind(self, alone: bool = False) -> None:
        from sessions.tui.dialogs.rewind import rewind_dialog

        self.app.push_screen(rewind_dialog(self.session, self._view.step, alone))

    def action_rewind_only(self) -> None:
        self.action_rewind(alone=True)

    def action_undo(self) -> None:
        from sessions.tui.dialogs.rewind import undo_dialog

        self.app.push_screen(undo_dialog(self.session))

    def action_handoff_here(self) -> None:
        self.action_handoff(self._view.step)

    def action_audit(self) -> None:
        from sessions.tui.dialogs.audit import AuditDialog

        self.app.push_screen(AuditDialog(self.session))

    def action_export(self) -> None:
        from sessions.views.export import save

        def export(path: str) -> None:
            jobs.run(
                self,
                "export",
                lambda history: save(history, self.session, path),
                lambda _: self.app.tell(f"Wrote {path}"),
            )

        self.app.push_screen(
            Ask("Export to (.html, .md or .json)", export, os.path.abspath("session.html"))
        )

    def action_diff_since_green(self) -> None:
        from sessions.tui.dialogs.stretch import green_diff_dialog

        self.app.push_screen(green_diff_dialog(self.session))

    def action_diff_session(self) -> None:
        from sessions.tui.dialogs.stretch import session_diff_dialog

        self.app.push_screen(session_diff_dialog(self.session))

    def action_bisect(self) -> None:
        from sessions.tui.dialogs.bisect import start_bisect

        start_bisect(self, self.session, self._view.jump)

    def action_blame(self) -> None:
        from sessions.tui.dialogs.blame import start_blame

        start_blame(self, self.session, self._view.event, self.visit)

    def action_fork(self) -> None:
        from sessions.tui.dialogs.fork import ForkDialog

        self.app.push_screen(ForkDialog(self.session, self._view.step))

    def action_compare(self) -> None:
        jobs.run(self, "compare", self._fork_points, self._compare)

    def _fork_points(self, history: History) -> list[ForkPoint]:
        own = fork_point(history, self.session)
        return [*filter(None, [own]), *forks_of(history, self.session)]

    def _compare(self, points: list[ForkPoint]) -> None:
        from sessions.tui.timeline.compare import CompareDialog

        def show(point: ForkPoint) -> None:
            self.app.push_screen(CompareDialog(point, self.visit))

        if not points:
            self.app.tell("This session has no fork, and is not one.")
        elif len(points) == 1:
            show(points[0])
        else:
            choices = {
                _fork_label(number, point): partial(show, point)
                for number, point in enumerate(points, 1)
            }
            self.app.push_screen(Choose("Show side by side", choices))


def _fork_label(number: int, point: ForkPoint) -> str:
    fork = point.fork
    return f"{number}. before step {point.parent_step}: {fork.agent} in {folder_name(fork.cwd)}"
