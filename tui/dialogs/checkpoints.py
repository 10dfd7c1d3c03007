"""The checkpoints of a session's workspace."""

import time
from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget

from sessions.checkpoints import catalog, diffs, snapshot
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.model.session import Session
from sessions.rewind.places import locate
from sessions.rewind.to_checkpoint import plan_checkpoint
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.asking import Ask
from sessions.tui.dialogs.base import Dialog, TextDialog
from sessions.tui.dialogs.diff import written
from sessions.tui.dialogs.rewind import RewindDialog
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.text import joined, plain


class _Checkpoints(LineList):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.checkpoints: list[Checkpoint] = []

    @property
    def count(self) -> int:
        return len(self.checkpoints) or 1

    def draw(self, index: int, width: int) -> list[Text]:
        if not self.checkpoints:
            return [plain("There are no checkpoints of this workspace yet.", "muted")]
        saved = self.checkpoints[index]
        step = saved.call and self.app.history.step_of(self._session.number, saved.call)
        name = plain("no snapshot", "bad") if saved.gap else plain(f"{saved.id[:10]:11}", "info")
        when = plain(time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(saved.time)), "faint")
        return [
            joined(
                [
                    name,
                    when,
                    plain(f"{saved.kind} step {step}" if step else saved.kind),
                    plain(saved.message, "muted"),
                ],
                "  ",
            )
        ]


class CheckpointsDialog(Dialog):
    PLACE = "checkpoints"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(self, session: Session) -> None:
        super().__init__("Checkpoints")
        self._session = session
        self._list = _Checkpoints(session)

    def body(self) -> Iterable[Widget]:
        return [self._list]

    def on_screen_resume(self) -> None:
        self.load(lambda history: catalog.with_gaps(self._store(history)), self._show)

    def on_line_list_chosen(self) -> None:
        self.action_diff()

    def action_diff(self) -> None:
        if chosen := self._chosen():
            title = f"From {chosen.id[:10]} to now"
            self.app.push_screen(
                TextDialog(
                    title,
                    lambda history: written(
                        store := self._store(history), diffs.compare(store, chosen)
                    ),
                )
            )

    def action_restore(self) -> None:
        if chosen := self._chosen():
            self.app.push_screen(
                RewindDialog(
                    self._session,
                    lambda history: plan_checkpoint(history, self._store(history), chosen),
                )
            )

    def action_take(self) -> None:
        def take(message: str) -> None:
            jobs.run(
                self,
                "take",
                lambda history: snapshot.take(self._store(history), "manual", message=message),
                lambda _: self.on_screen_resume(),
            )

        self.app.push_screen(
            Ask("Take a checkpoint", take, hint="A note to know it by, if you like")
        )

    def _store(self, history: History) -> Store:
        return locate(history, self._session).store

    def _chosen(self) -> Checkpoint | None:
        if not self._list.checkpoints:
            return None
        checkpoint = self._list.checkpoints[self._list.cursor]
        return None if checkpoint.gap else checkpoint

    def _show(self, checkpoints: list[Checkpoint]) -> None:
        self._list.checkpoints = checkpoints[::-1]
        self._list.redraw()
