"""The ledger as of the step under the cursor."""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.message import Message

from sessions.model.ledger import Ledger, Obligation
from sessions.tui import keys
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.text import hanging, plain, spread
from sessions.views.ledger import LedgerRow, sections

_RECENT = 4


class LedgerPane(LineList):
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings("ledger")

    class Jump(Message):
        def __init__(self, step: int) -> None:
            super().__init__()
            self.step = step

    class Dismiss(Message):
        def __init__(self, obligation: Obligation) -> None:
            super().__init__()
            self.obligation = obligation

    def __init__(self) -> None:
        super().__init__("pane")
        self.entries: list[LedgerRow | str] = ["Reading the ledger…"]  # Text is a heading.

    @property
    def count(self) -> int:
        return len(self.entries)

    def show(self, ledger: Ledger) -> None:
        self.border_title = f"Ledger at step {ledger.step}"
        earlier = self.entries
        self.entries = []
        for heading, listed in sections(ledger, _RECENT).items():
            self.entries += [heading.upper(), *listed]
        self.entries = self.entries or ["Nothing is owed or claimed yet."]
        if self.entries != earlier:
            self.redraw()
        if not self.selectable(self.cursor):
            self.action_first()

    def selectable(self, index: int) -> bool:
        return isinstance(self.entries[index], LedgerRow)

    def draw(self, index: int, width: int) -> list[Text]:
        entry = self.entries[index]
        if isinstance(entry, str):
            return [*[Text()] * bool(index), plain(entry, "heading")]
        text = entry.text
        state = entry.state
        remark = plain(state.text, state.tone)
        lines = hanging(
            Text(f"{state.sign} ", state.tone),
            " ".join(text.split()),
            width,
            "faint" * (state.tone == "faint"),
            3,
        )
        if lines[-1].cell_len + remark.cell_len + 2 <= width:
            return [*lines[:-1], spread(lines[-1], remark, width)]
        return [*lines, *hanging(Text("  "), state.text, width, state.tone, 2)] if remark else lines

    def action_source(self) -> None:
        if isinstance(entry := self.entries[self.cursor], LedgerRow):
            self.post_message(self.Jump(entry.source))

    def action_decision(self) -> None:
        if isinstance(entry := self.entries[self.cursor], LedgerRow):
            self.post_message(self.Jump(entry.state.step))

    def action_dismiss(self) -> None:
        if isinstance(entry := self.entries[self.cursor], LedgerRow) and entry.obligation:
            self.post_message(self.Dismiss(entry.obligation))

    def on_line_list_chosen(self, event: LineList.Chosen) -> None:
        event.stop()
        self.action_source()
