"""The session under the cursor, at the hit."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from sessions.model.ledger import Badges
from sessions.model.session import Session
from sessions.model.text import counted
from sessions.tui import jobs
from sessions.tui.browse.rows import BADGES
from sessions.tui.timeline.rows import Reel, notes_on
from sessions.tui.timeline.strip import ContextStrip
from sessions.tui.timeline.view import TimelineView, facts
from sessions.tui.widgets.line import Line
from sessions.tui.widgets.text import joined, plain

if TYPE_CHECKING:
    from sessions.search.snippets import Finder
    from sessions.tui.timeline.rows import Notes


class Preview(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._session: Session | None = None
        self._badges: Badges | None = None
        self._shown: object = None
        self._heading = Line(self._head)
        self._view = TimelineView()
        self._view.can_focus = False
        self._strip = ContextStrip(self._view)

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._strip, self._view)

    def show(
        self, reel: Reel | None, step: int | None, finder: "Finder | None", badges: Badges | None
    ) -> None:
        self._session = reel.session if reel else None
        self._badges = badges
        self._heading.redraw()
        shown = reel and (reel.session.number, reel.session.revision, step, finder, badges)
        if shown == self._shown:
            return
        self._shown = shown
        self._view.load(reel, step, finder)
        self._strip.display = self.size.height > 14 and reel is not None
        self._strip.redraw()
        if (
            reel and badges
        ):  # Else its ledger is yet to be computed, which is too much for a glance.
            jobs.run(
                self,
                "notes",
                lambda history: notes_on(history, reel.session),
                lambda notes: self._note(reel, notes),
            )

    def _note(self, reel: Reel, notes: "Notes") -> None:
        if self._view.reel is reel:
            self._view.annotate(notes)
            self._strip.redraw()

    def _head(self, width: int) -> list[Text]:
        session = self._session
        badges = self._badges
        if session is None:
            return []
        counts = [(getattr(badges, name, 0), sign, tone, noun) for name, sign, tone, noun in BADGES]
        found = [
            Text(f"{sign} {counted(count, noun)}", tone)
            for count, sign, tone, noun in counts
            if count
        ]
        if badges is None and session.relation != "subagent":
            found = [Text("not analysed yet", "faint")]
        lines = [plain(session.title, "bold"), facts(session), joined(found, "  ")]
        return [line for line in lines[self.size.height <= 14 :] if line]
