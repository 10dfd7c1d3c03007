"""The session under the cursor: its brief, or its timeline at a search hit."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from sessions.model.ledger import Badges
from sessions.model.session import Session
from sessions.tui import jobs
from sessions.tui.timeline.rows import StepList, notes_on
from sessions.tui.timeline.strip import ContextStrip
from sessions.tui.timeline.view import TimelineView, facts
from sessions.tui.widgets.brief import BriefView
from sessions.tui.widgets.line import LineWidget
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
        self._heading = LineWidget(self._head)
        self._brief = BriefView()
        self._view = TimelineView()
        self._view.can_focus = False
        self._strip = ContextStrip(self._view)

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._strip, self._view, self._brief)

    def show(
        self,
        step_list: StepList | None,
        step: int | None,
        finder: "Finder | None",
        badges: Badges | None,
    ) -> None:
        """`badges` is None until the session's ledger has been computed."""
        self._session = step_list.session if step_list else None
        shown = step_list and (step_list.session, step, finder, badges)
        if shown != self._shown or step_list is None:
            self._shown = shown
            has_ledger = bool(step_list and (badges or step_list.session.steps <= _QUICK_STEPS))
            if step_list and has_ledger and not step:
                self._show_brief(step_list.session)
            else:
                self._show_timeline(step_list, step, finder, has_ledger)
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
        self,
        step_list: StepList | None,
        step: int | None,
        finder: "Finder | None",
        has_ledger: bool,
    ) -> None:
        self._brief.display = False
        self._view.display = True
        self._view.load(step_list, step, finder)
        self._strip.display = self.size.height > _TALL_LINES and step_list is not None
        self._strip.redraw()
        if step_list and has_ledger:
            jobs.run(
                self,
                "notes",
                lambda history: notes_on(history, step_list.session),
                lambda notes: self._note(step_list, notes),
            )

    def _note(self, step_list: StepList, notes: "Notes") -> None:
        if self._view.step_list is step_list:
            self._view.annotate(notes)
            self._strip.redraw()

    def _head(self, width: int) -> list[Text]:
        if self._session is None:
            return []
        if self.size.height <= _TALL_LINES:
            return [facts(self._session)]
        return [plain(self._session.title, "bold"), facts(self._session), Text()]
