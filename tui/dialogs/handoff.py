"""Choose an agent, read or edit its packet, and launch it."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import TextArea

from sessions.handoff import saved
from sessions.handoff.build import build_packet
from sessions.handoff.cautions import before_handoff, maybe_running, taken_over
from sessions.handoff.delivery import Delivery, deliver
from sessions.handoff.packet import Packet, edited
from sessions.handoff.targets import Target, targets
from sessions.model.session import Session
from sessions.status.quotas import Allowance, allowances
from sessions.store.history import History
from sessions.styles.themes import PALETTES
from sessions.tui import jobs, keys
from sessions.tui.dialogs.asking import Choose
from sessions.tui.dialogs.base import Dialog
from sessions.tui.timeline.drawing import OPEN_LINES
from sessions.tui.widgets.line import LineWidget
from sessions.tui.widgets.prose import prose
from sessions.tui.widgets.text import joined, plain, wrapped


class HandoffDialog(Dialog):
    PLACE = "handoff"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)
    AUTO_FOCUS = "Page"

    def __init__(self, session: Session, at: int | None = None) -> None:
        super().__init__(f"Hand off from step {at}" if at else "Hand off")
        self._session = session
        self._at = at
        self._heading = LineWidget(self._head)
        self._editor = TextArea()
        self._editor.display = False
        self._native = False
        self._edited = False
        self._launching = False
        self._cautions: list[str] = []
        self._targets: list[Target] = []
        self._allowances: dict[str, Allowance] = {}
        self._packet: Packet | None = None

    def body(self) -> Iterable[Widget]:
        return [self._heading, self.page, self._editor]

    def on_mount(self) -> None:
        self.load(self._first_packet, self._show)

    def action_target(self) -> None:
        def choose(target: Target) -> None:
            note = self._packet.note if self._packet else ""
            self._edited = False
            self.load(
                lambda history: build_packet(
                    history, self._session, target.name, at=self._at, note=note
                ),
                self._show,
            )

        labels = {self._label(target): partial(choose, target) for target in self._targets}
        if self._settled_packet():
            title = "Hand off to (your edits will be lost)" if self._edited else "Hand off to"
            self.app.push_screen(Choose(title, labels))

    def action_native(self) -> None:
        self._native = not self._native
        self._heading.redraw()

    def action_edit(self) -> None:
        if self._packet is None:
            return
        editing = self._editor.display = not self._editor.display
        self.page.display = not editing
        if editing:
            self._editor.load_text(self._packet.body)
        else:
            self._edited |= self._editor.text != self._packet.body
            self._show(edited(self._packet, self._editor.text))
        (self._editor if editing else self.page).focus()
        self._heading.redraw()

    def action_copy(self) -> None:
        def copy(packet: Packet) -> None:
            self.app.copy_to_clipboard(packet.text)
            self.app.tell("Copied the packet.")

        if packet := self._settled_packet():
            jobs.run(
                self, "copy", lambda history: saved.record(history, packet), lambda _: copy(packet)
            )

    def action_launch(self) -> None:
        packet = self._settled_packet()
        if packet:
            # The person may have closed the other agent since the dialog opened.
            cautions = before_handoff(self.app.history, self._session, packet.target)
            self.app.heed(cautions, partial(self._deliver, packet))

    def _deliver(self, packet: Packet) -> None:
        if not self._launching:  # Twice would write two sessions.
            self._launching = True
            work = partial(deliver, packet=packet, native=self._native, launch=not self.app.demo)
            jobs.run(self, "launch", work, self._launch, self._allow_launch)

    def action_close(self) -> None:
        if self._editor.display:
            self.action_edit()
        else:
            super().action_close()

    def _settled_packet(self) -> Packet | None:
        """The packet with any edit in hand: the command palette can act from inside the editor."""
        if self._editor.display:
            self.action_edit()
        return self._packet

    def _label(self, target: Target) -> str:
        remarks = [] if target.installed or self.app.demo else ["not installed"]
        if target.name in self._allowances:
            remarks.append(self._allowances[target.name].text)
        return f"{target.title} ({'; '.join(remarks)})" if remarks else target.title

    def _quota_lines(self) -> list[Text]:
        lines = []
        for target in self._targets:
            allowance = self._allowances.get(target.name)
            if allowance:
                tone = "bad" if allowance.is_spent else "good"
                lines.append(Text.assemble((f"{target.title}: ", "muted"), (allowance.text, tone)))
        return lines

    def _allow_launch(self) -> None:
        self._launching = False

    def _first_packet(self, history: History) -> Packet:
        self._targets = targets()
        self._allowances = allowances(history)
        spent = {name for name, allowance in self._allowances.items() if allowance.is_spent}
        used = history.agents()
        likeliest = min(
            self._targets,
            key=lambda target: (
                not target.installed,
                target.name in spent,
                target.name == self._session.agent,
                target.name not in used,
            ),
        )
        return build_packet(history, self._session, likeliest.name, at=self._at)

    def _show(self, packet: Packet) -> None:
        self._packet = packet
        self._cautions = before_handoff(self.app.history, self._session, packet.target)
        self._cautions += maybe_running(self._session) + taken_over(self.app.history, self._session)
        self.page.show(
            partial(
                prose,
                self.app.console,
                PALETTES[self.app.theme].code,
                packet.body,
                limit=OPEN_LINES,
            )
        )
        self._heading.redraw()

    def _launch(self, delivery: Delivery) -> None:
        self._allow_launch()
        self.app.hand_over(delivery.start, delivery.warnings)

    def _head(self, width: int) -> list[Text]:
        if self._packet is None:
            return []
        target = next(known for known in self._targets if known.name == self._packet.target)
        about = [
            Text.assemble("to ", (target.title, "key")),
            plain(f"{len(self._packet.text.encode()) / 1024:.1f} KiB", "muted"),
        ]
        about.append(plain("as a session of its own" if self._native else "", "info"))
        about.append(plain("" if target.installed or self.app.demo else "not installed", "bad"))
        about.append(plain("editing: esc finishes" if self._editor.display else "", "accent"))
        return [
            joined(about),
            *self._quota_lines(),
            *(line for caution in self._cautions for line in wrapped(caution, width, "accent")),
            Text(),
        ]
