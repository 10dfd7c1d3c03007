"""Gives the reasons not to start an agent now, and asks whether to start it all the same."""

from collections.abc import Callable, Iterable, Sequence

from rich.text import Text
from textual.widget import Widget

from sessions.tui.dialogs.asking import Choose
from sessions.tui.widgets.line import LineWidget
from sessions.tui.widgets.text import wrapped


class CautionDialog(Choose):
    def __init__(self, cautions: Sequence[str], start: Callable[[], object]) -> None:
        choices = {"Do not start it yet": lambda: None, "Start it all the same": start}
        super().__init__("Before the agent starts", choices)
        self._cautions = cautions

    def body(self) -> Iterable[Widget]:
        return [LineWidget(self._reasons), *super().body()]

    def _reasons(self, width: int) -> list[Text]:
        return wrapped("\n".join([*self._cautions, ""]), width, "accent")
