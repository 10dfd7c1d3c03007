"""The ledger as of the step under the cursor."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.message import Message

from sessions.ledger import amendments, corrections
from sessions.model.ledger import Finding, Ledger, Obligation
from sessions.model.session import Session
from sessions.store.history import History
from sessions.tui import keys
from sessions.tui.dialogs.asking import Ask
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

    class Correct(Message):
        """The person corrects the ledger."""

        def __init__(self, correction: Callable[[History, Session], object]) -> None:
            super().__init__()
            self.correction = correction

    def __init__(self) -> None:
        super().__init__("pane")
        self.entries: list[LedgerRow | str] = ["Reading the ledger…"]  # Text is a heading.
        self._ledger = Ledger()

    @property
    def count(self) -> int:
        return len(self.entries)

    def show(self, ledger: Ledger) -> None:
        self.border_title = f"Ledger at step {ledger.step}"
        earlier = self.entries
        self.entries = []
        self._ledger = ledger
        for section in sections(ledger, recent=_RECENT):
            self.entries += [section.title.upper(), *section.rows]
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
            heading = plain(entry, "heading")
            return [Text(), heading] if index else [heading]
        state = entry.state
        remark = plain(state.text, state.tone)
        lines = hanging(
            Text(f"{state.sign} ", state.tone),
            " ".join(entry.text.split()),
            width,
            style="faint" if state.tone == "faint" else "",
            limit=5 if isinstance(entry.entry, Finding) else 3,
        )
        if lines[-1].cell_len + remark.cell_len + 2 <= width:
            return [*lines[:-1], spread(lines[-1], remark, width)]
        return (
            [*lines, *hanging(Text("  "), state.text, width, style=state.tone, limit=2)]
            if remark
            else lines
        )

    def action_source(self) -> None:
        if isinstance(entry := self.entries[self.cursor], LedgerRow):
            self.post_message(self.Jump(max(entry.source, 1)))

    def action_decision(self) -> None:
        if isinstance(entry := self.entries[self.cursor], LedgerRow):
            self.post_message(self.Jump(entry.state.step))

    def action_dismiss(self) -> None:
        if entry := self._chosen:
            is_struck = (
                entry in self._ledger.dismissed or getattr(entry, "status", "") == "dismissed"
            )
            correct = corrections.reinstate if is_struck else corrections.dismiss
            self._correct(lambda history, session: correct(history, session, entry))

    def action_dismiss_kind(self) -> None:
        if isinstance(chosen := self._chosen, Finding):
            alike = [finding for finding in self._ledger.findings if finding.kind == chosen.kind]

            def dismiss_all(history: History, session: Session) -> None:
                for finding in alike:
                    corrections.dismiss(history, session, finding)

            self._correct(dismiss_all)

    def action_tick(self) -> None:
        if isinstance(item := self._chosen, Obligation):
            undo = item.reason == amendments.TICKED
            self._correct(
                lambda history, session: amendments.tick(history, session, item, undo=undo)
            )

    def ask_for_goal(self) -> None:
        def set_goal(text: str) -> None:
            self._correct(lambda history, session: amendments.set_goal(history, session, text))

        hint = "Leave it empty for the goal that the log gives."
        self.app.push_screen(Ask("Set the goal", set_goal, hint=hint))

    @property
    def _chosen(self) -> Obligation | Finding | None:
        row = self.entries[self.cursor]
        return row.entry if isinstance(row, LedgerRow) else None

    def _correct(self, correction: Callable[[History, Session], object]) -> None:
        self.post_message(self.Correct(correction))

    def on_line_list_chosen(self, event: LineList.Chosen) -> None:
        event.stop()
        self.action_source()
