"""The session under the cursor: its brief, or its timeline at a search hit."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from sessions.model.ledger import Badges
from sessions.model.session import Session
from sessions.tui import jobs
from sessions.tui.timeline.rows import Reel, notes_on
from sessions.tui.timeline.strip import ContextStrip
from sessions.tui.timeline.view import TimelineView, facts
from sessions.tui.widgets.brief import BriefView
from sessions.tui.widgets.line import Line
from sessions.tui.widgets.text import plain

if TYPE_CHECKING:
    from sessions.search.snippets import Finder
    from sessions.tui.timeline.rows import Notes

_TALL_LINES = 14
_QUICK_STEPS = 2000  # A longer session's ledger is too much to compute for a glance.


class Preview(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._session: Session | None = None
        self._shown: object = None
        self._heading = Line(self._head)
        self._brief = BriefView()
        self._view = TimelineView()
        self._view.can_focus = False
        self._strip = ContextStrip(self._view)

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._strip, self._view, self._brief)

    def show(
        self, reel: Reel | None, step: int | None, finder: "Finder | None", badges: Badges | None
    ) -> None:
        """`badges` is None until the session's ledger has been computed."""
        self._session = reel.session if reel else None
        shown = reel and (reel.session, step, finder, badges)
        if shown != self._shown or reel is None:
            self._shown = shown
            has_ledger = bool(reel and (badges or reel.session.steps <= _QUICK_STEPS))
            if reel and has_ledger and not step:
                self._show_brief(reel.session)
            else:
                self._show_timeline(reel, step, finder, has_ledger)
        self._heading.redraw()

    def forget(self) -> None:
        """The next `show` loads again, though no step has changed."""
        self._shown = None

    def _show_brief(self, session: Session) -> None:
        self._brief.display = True
        self._view.display = False
        self._strip.display = False
        self._brief.show(session)

    def _show_timeline(
        self, reel: Reel | None, step: int | None, finder: "Finder | None", has_ledger: bool
    ) -> None:
        self._brief.display = False
        self._view.display = True
        self._view.load(reel, step, finder)
        self._strip.display = self.size.height > _TALL_LINES and reel is not None
        self._strip.redraw()
        if reel and has_ledger:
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
        if self._session is None:
            return []
        if self.size.height <= _TALL_LINES:
            return [facts(self._session)]
        return [plain(self._session.title, "bold"), facts(self._session), Text()]
