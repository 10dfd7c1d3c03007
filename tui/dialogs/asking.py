"""Asking for a line of text, or for one of a few choices."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Input

from sessions.tui import keys
from sessions.tui.dialogs.base import Dialog
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.text import plain


class Ask(Dialog):
    PLACE = "ask"

    def __init__(
        self, title: str, then: Callable[[str], object], value: str = "", hint: str = ""
    ) -> None:
        super().__init__(title, "small")
        self._input = Input(value, hint)
        self._then = then

    def body(self) -> Iterable[Widget]:
        return [self._input]

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self.dismiss()
        self._then(self._input.value)


class _Choices(LineList):
    def __init__(self, labels: list[str]) -> None:
        super().__init__()
        self.labels = labels

    @property
    def count(self) -> int:
        return len(self.labels)

    def draw(self, index: int, width: int) -> list[Text]:
        return [plain(self.labels[index])]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.count


class Choose(Dialog):
    PLACE = "ask"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(self, title: str, choices: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(title, "small")
        self._choices = choices
        self._list = _Choices(list(choices))

    def body(self) -> Iterable[Widget]:
        return [self._list]

    def on_line_list_chosen(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        self.dismiss()
        self._choices[self._list.labels[self._list.cursor]]()
