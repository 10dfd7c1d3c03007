"""The frame of every dialog."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, TypeVar

from rich.text import Text
from textual import getters
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from sessions.model.text import one_line
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.widgets.line import Keys
from sessions.tui.widgets.line_list import Page

if TYPE_CHECKING:
    from sessions.tui.app import SessionsApp

ResultT = TypeVar("ResultT")
Writer = Callable[[int], Sequence[Text]]  # Lines for a width.


class Dialog(ModalScreen[None]):
    PLACE: ClassVar[str] = "dialog"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings("dialog")
    if TYPE_CHECKING:
        app = getters.app(SessionsApp)

    def __init__(self, title: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._frame = Vertical(id="frame")
        self.page = Page(lambda _: [Text("One moment…", "faint")])
        self.entitle(title)

    def entitle(self, title: str) -> None:
        self._frame.border_title = Content(one_line(title))

    def body(self) -> Iterable[Widget]:
        return [self.page]

    def compose(self) -> ComposeResult:
        with self._frame:
            yield from self.body()
            yield Keys(self.PLACE, "dialog")

    def load(self, work: Callable[[History], ResultT], then: Callable[[ResultT], object]) -> None:
        """Fetch what the dialog is about. If that fails, it closes."""
        jobs.run(self, "load", work, then, self.action_close)

    def action_close(self) -> None:
        if self.is_current:
            self.dismiss()


class TextDialog(Dialog):
    """A dialog that only shows text, which may take a while to come."""

    def __init__(self, title: str, work: Callable[[History], Writer]) -> None:
        super().__init__(title)
        self._work = work

    def on_mount(self) -> None:
        self.load(self._work, self.page.show)
