"""What both main screens can do with a session. A dialog is loaded when it is first opened."""

import os
from typing import TYPE_CHECKING, ClassVar

from textual import getters
from textual.screen import Screen

from sessions.model.session import Session
from sessions.tui import jobs

if TYPE_CHECKING:
    from sessions.handoff.resume import Resumption
    from sessions.handoff.start import Start
    from sessions.status.model import SessionStatus
    from sessions.store.history import History
    from sessions.tui.app import SessionsApp


class SessionScreen(Screen[None]):
    PLACE: ClassVar[str]
    if TYPE_CHECKING:
        app = getters.app(SessionsApp)

    @property
    def session(self) -> Session | None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.app.changed.subscribe(self, lambda _: self.reload() if self.is_current else None)

    def on_screen_resume(self) -> None:
        self.reload()

    def reload(self) -> None:
        """Show the history as it is now."""
        raise NotImplementedError

    def action_help(self) -> None:
        from sessions.tui.dialogs.help import help_dialog

        self.app.push_screen(help_dialog(self.PLACE, self.app.settings.keys))

    def action_palette(self) -> None:
        self.app.action_command_palette()

    def action_rename(self) -> None:
        from sessions.store import writer
        from sessions.tui.dialogs.asking import Ask

        if session := self.session:

            def rename(title: str) -> None:
                jobs.run(
                    self,
                    "rename",
                    lambda history: writer.rename(history, session, title),
                    lambda _: self.reload(),
                )

            self.app.push_screen(
                Ask("Rename", rename, session.title, "Leave it empty for the agent's own title.")
            )

    def action_resume(self) -> None:
        if session := self.session:
            jobs.run(
                self,
                "resume",
                lambda history: _resumption(history, session),
                lambda resumption: self._resume(session, resumption),
            )

    def action_copy_command(self) -> None:
        from sessions.handoff.resume import resume

        if session := self.session:
            jobs.run(
                self,
                "copy",
                lambda history: resume(history, session, launch=False).start.shell_line(),
                self.copy,
            )

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.app.tell(f"Copied: {text[:200]}")

    def action_handoff(self, at: int | None = None) -> None:
        from sessions.tui.dialogs.handoff import HandoffDialog

        if session := self.session:
            self.app.push_screen(HandoffDialog(session, at))

    def action_hand_off_limited(self) -> None:
        from sessions.tui.dialogs.handoff import HandoffDialog

        for status in self._statuses_by_choice():
            if status.activity.state == "limited" and status.session:
                self.app.push_screen(HandoffDialog(status.session))
                return
        self.app.tell("No running session has hit a limit.")

    def action_go_to_pane(self) -> None:
        from sessions.handoff.start import Start
        from sessions.status.panes import go_to_pane

        def attach(command: tuple[str, ...] | None) -> None:
            if command:
                self.app.hand_over(Start(command, os.getcwd()))

        statuses = self._statuses_by_choice()
        if not statuses:
            self.app.tell("No session is running.")
        elif self.app.demo:
            self.app.tell(f"Outside the demo, this goes to the pane of {statuses[0].agent}.")
        else:
            jobs.run(self, "pane", lambda _: go_to_pane(statuses[0]), attach)

    @property
    def chosen_status(self) -> "SessionStatus | None":
        """The running session that the person has picked out, if any."""
        return self.app.monitor.status_of(self.session)

    def _statuses_by_choice(self) -> "list[SessionStatus]":
        chosen = self.chosen_status
        return [chosen, *self.app.monitor.statuses] if chosen else self.app.monitor.statuses

    def action_verify(self) -> None:
        from sessions.tui.dialogs.verify import VerifyDialog

        if session := self.session:
            self.app.push_screen(VerifyDialog(session))

    def action_checkpoints(self) -> None:
        from sessions.tui.dialogs.checkpoints import CheckpointsDialog

        if session := self.session:
            self.app.push_screen(CheckpointsDialog(session))

    def action_rules(self) -> None:
        from sessions.projects import project_of
        from sessions.tui.dialogs.rules import RulesDialog

        project = self.session.project if self.session else project_of(os.getcwd())
        self.app.push_screen(RulesDialog(project))

    def action_hooks(self) -> None:
        from sessions.tui.dialogs.hooks import HooksDialog

        self.app.push_screen(HooksDialog())

    def _resume(self, session: Session, resumption: "Resumption | None") -> None:
        from sessions.handoff.resume import rebuild
        from sessions.tui.dialogs.asking import Choose

        def rebuilt(history: "History") -> "Start":
            return rebuild(history, session, launch=not self.app.demo).start

        if resumption:
            start, notices, cautions = resumption
            self.app.heed(cautions, lambda: self.app.hand_over(start, notices))
        else:
            offer = {
                "Build a new session from our copy": lambda: jobs.run(
                    self, "resume", rebuilt, self.app.hand_over
                )
            }
            self.app.push_screen(Choose("The agent no longer has this log", offer))


def _resumption(history: "History", session: Session) -> "Resumption | None":
    from sessions.handoff.resume import ArchivedError, resume

    try:
        return resume(history, session)
    except ArchivedError:
        return None
