"""One session: its panes, and moving through it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content

from sessions.ledger import corrections
from sessions.ledger.amendments import toggle_closed
from sessions.ledger.load import load_ledger
from sessions.model.events import Kind
from sessions.model.ledger import Ledger
from sessions.model.session import Session
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.asking import Ask, Choose
from sessions.tui.timeline import moves
from sessions.tui.timeline.actions import StepActions
from sessions.tui.timeline.heading import checkpoint_state, heading_lines
from sessions.tui.timeline.ledger import LedgerPane
from sessions.tui.timeline.rows import FILTERS, Notes, StepList, Traces, notes_on
from sessions.tui.timeline.strip import ContextStrip
from sessions.tui.timeline.view import TimelineView
from sessions.tui.widgets.brief import BriefView
from sessions.tui.widgets.line import Keys, LineWidget
from sessions.tui.widgets.line_list import LineList

if TYPE_CHECKING:
    from sessions.search.snippets import Finder

_REST_SECONDS = 0.08
_WIDTH_FOR_BOTH = 110  # The timeline and the ledger, side by side,
_HEIGHT_FOR_BOTH = 36  # or one above the other.


class TimelineScreen(StepActions):
    PLACE = "timeline"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)
    AUTO_FOCUS = "TimelineView"

    def __init__(
        self, session: Session, step: int | None = None, finder: "Finder | None" = None
    ) -> None:
        super().__init__()
        self._step_list = StepList(
            self.app.history, self.app.history.session(session.number) or session
        )
        self._opening = (step, finder)
        self._view = TimelineView("pane")
        self._ledger = LedgerPane()
        self._ledger_wanted: bool | None = None  # Until the person chooses, the size decides.
        self._heading = LineWidget(self._head)
        self._strip = ContextStrip(self._view)
        self._keys = Keys(self.PLACE)
        self._annotate = jobs.Repeater(
            self, lambda history: notes_on(history, self.session), self._noted
        )
        self._trace = jobs.Repeater(self, self._traces, self._traced)
        self._follow = jobs.Repeater(self, self._ledger_at_cursor, self._ledger.show)
        self.rest = jobs.Delay(self, _REST_SECONDS, self._follow)
        self._step = 0
        # The first page, unless a step was asked for. It lies over the panes, which keep the focus.
        self._brief = BriefView("pane active")
        self._brief.display = step is None
        self._brief.border_title = "Brief"
        self._brief.border_subtitle = "enter: the timeline"

    @property
    def session(self) -> Session:
        return self._step_list.session

    def compose(self) -> ComposeResult:
        yield from (
            self._heading,
            self._strip,
            Container(self._view, self._ledger, self._brief, id="panes"),
            self._keys,
        )

    def on_mount(self) -> None:
        self.app.statuses_changed.subscribe(self, lambda _: self._heading.redraw())
        self.call_after_refresh(self._view.load, self._step_list, *self._opening)
        self._load_brief()

    def on_resize(self) -> None:
        self._place_ledger()

    def visit(self, session: Session, step: int) -> None:
        if session.number == self.session.number:
            self._view.jump(step)
        else:
            self.app.push_screen(TimelineScreen(session, step))

    def on_key(self, event: events.Key) -> None:
        """Any key turns the first page. All but Enter then do what they do in the timeline."""
        if self._brief.display and not self._is_brief_key(event.key):
            self._brief.display = False
            if event.key == "enter":
                event.stop()

    def on_brief_view_chosen(self, event: BriefView.Chosen) -> None:
        self._brief.display = False
        if event.step:
            self._view.jump(event.step)

    def action_brief(self) -> None:
        self._brief.display = not self._brief.display
        self._load_brief()

    def _is_brief_key(self, key: str) -> bool:
        active = self.active_bindings.get(key)
        return active is not None and active.binding.action == "brief"

    def _load_brief(self) -> None:
        if self._brief.display:
            self._brief.show(self.session)

    def reload(self) -> None:
        session = self.app.history.session(self.session.number)
        if session is None:
            if self.is_active:
                self.app.tell("That session is no longer in the history.")
                self.dismiss()
            return
        if session != self.session and self._view.step_list:
            self._step_list = self._view.grow(session)
            self._strip.redraw()
            self._count_steps()
        self._load_brief()
        self._heading.redraw()
        self.call_after_refresh(self._annotate)

    def on_descendant_focus(self) -> None:
        self._keys.places = ("ledger", self.PLACE) if self._ledger.has_focus else (self.PLACE,)
        self._keys.redraw()
        self._place_ledger()

    def on_line_list_moved(self, event: LineList.Moved) -> None:
        if event.source is self._view:
            self._step = self._step_list.row(self._view.cursor).last if self._view.count else 0
            self._count_steps()
            self._strip.refresh()
            self.rest()

    def on_line_list_chosen(self) -> None:
        self.action_open()

    def on_ledger_pane_jump(self, event: LedgerPane.Jump) -> None:
        self._view.jump(event.step)
        self._view.focus()

    def on_ledger_pane_correct(self, event: LedgerPane.Correct) -> None:
        jobs.run(
            self,
            "correct",
            lambda history: event.correction(history, self.session),
            lambda _: self.reload(),
        )

    def action_set_goal(self) -> None:
        self._ledger.ask_for_goal()

    def action_close_session(self) -> None:
        def report(closed: bool) -> None:
            self.notify("Closed. The same key opens it again." if closed else "Opened again.")
            self.reload()

        jobs.run(self, "close", lambda history: toggle_closed(history, self.session), report)

    def action_back(self) -> None:
        self.dismiss()

    def action_open(self) -> None:
        from sessions.tui.dialogs.compaction import CompactionDialog

        event = self._view.event
        if event and event.kind is Kind.COMPACTION:
            self.app.push_screen(CompactionDialog(self.session, event))
        elif event and event.child and (child := self.app.history.find(event.child)):
            self.app.push_screen(TimelineScreen(child, 1, self._view.finder))
        else:
            self._view.toggle()

    def action_switch_pane(self) -> None:
        self._ledger.display = True
        (self._view if self._ledger.has_focus else self._ledger).focus()

    def action_toggle_ledger(self) -> None:
        self._ledger_wanted = not self._ledger.display
        self._view.focus()
        self._place_ledger()

    def action_next_finding(self, direction: int = 1) -> None:
        self._jump(self._view.alarms, direction, "Nothing was found wrong in this session.")

    def action_previous_finding(self) -> None:
        self.action_next_finding(-1)

    def action_next_compaction(self, direction: int = 1) -> None:
        self._jump(
            self._step_list.outline.steps(Kind.COMPACTION),
            direction,
            "This session has no compaction.",
        )

    def action_previous_compaction(self) -> None:
        self.action_next_compaction(-1)

    def action_next_prompt(self, direction: int = 1) -> None:
        self._jump(self._step_list.turns, direction, "This session has no prompt.")

    def action_previous_prompt(self) -> None:
        self.action_next_prompt(-1)

    def action_next_hit(self, direction: int = 1) -> None:
        def land(step: int | None) -> None:
            if step:
                self._view.jump(step, hit=True)
            else:
                self.app.tell("No step holds those words.")

        if finder := self._view.finder:
            find = partial(
                moves.next_hit,
                session=self.session,
                finder=finder,
                current=self._view.step,
                direction=direction,
            )
            jobs.run(self, "hit", find, land)
        else:
            self.action_search()

    def action_previous_hit(self) -> None:
        self.action_next_hit(-1)

    def action_search(self) -> None:
        from sessions.search.engine import Searcher

        def use(finder: "Finder | None") -> None:
            self._view.finder = finder
            self._view.redraw()
            if finder:
                self.action_next_hit()

        def search(query: str) -> None:
            jobs.run(
                self, "hit", lambda history: Searcher(history).search(query, limit=1).finder, use
            )

        self.app.push_screen(Ask("Search this session", search))

    def action_filter(self) -> None:
        def choose(name: str) -> None:
            if not self._step_list.steps_under(name):
                self.app.tell(f"This session has no {name.removeprefix('the ')}.")
                return
            step = self._view.step
            self._step_list.filter = name
            self._view.rearrange(step)
            self._heading.redraw()

        self.app.push_screen(Choose("Show", {name: partial(choose, name) for name in FILTERS}))

    def action_fold_turn(self) -> None:
        if turn := self._step_list.turn_of(self._view.step):
            self._step_list.folded_turns ^= {turn}
            self._view.rearrange(turn)

    def action_fold_all(self) -> None:
        step = self._view.step
        self._step_list.folded_turns = (
            set() if self._step_list.folded_turns else set(self._step_list.turns)
        )
        self._view.rearrange(step)

    def action_copy_step(self) -> None:
        if event := self._view.event:
            self.copy("\n".join(filter(None, (event.text, event.output))))

    def action_pin(self) -> None:
        def pin(text: str) -> None:
            jobs.run(
                self,
                "pin",
                lambda history: corrections.pin(history, self.session, text),
                lambda _: self.reload(),
            )

        self.app.push_screen(Ask("Pin an obligation to this session", pin))

    def action_watch(self) -> None:
        from sessions.checkpoints.from_logs import Watcher

        watcher = self.app.watcher = self.app.watcher or Watcher(None)
        if watcher.running:
            watcher.stop()
        else:
            watcher.start()
            self.app.tell(
                "Checkpoints are on while this app is open. Hooks take exact ones at all times."
            )
        self._heading.redraw()

    def _count_steps(self) -> None:
        self._view.border_subtitle = f"{self._view.step:,} of {self.session.steps:,}"

    def _jump(self, steps: Sequence[int], direction: int, otherwise: str) -> None:
        if step := moves.following(steps, self._view.step, direction):
            self._view.jump(step)
        else:
            self.app.tell(otherwise)

    def _ledger_at_cursor(self, history: History) -> Ledger:
        return load_ledger(history, self.session, self._step or None)

    def _traces(self, history: History) -> Traces:
        from sessions.tui.timeline.marks import traces_of

        return traces_of(history, self.session)

    def _noted(self, notes: Notes) -> None:
        self._view.annotate(notes)
        self._strip.redraw()
        self._follow()
        self._trace()

    def _traced(self, traces: Traces) -> None:
        self._view.annotate(traces=traces)
        self._strip.redraw()
        self._heading.redraw()

    def _head(self, width: int) -> list[Text]:
        status = self.app.monitor.status_of(self.session)
        saving = checkpoint_state(
            self._view.traces,
            running=status is not None,
            watching=bool(self.app.watcher and self.app.watcher.running),
            watch_key=self._key("watch"),
        )
        return heading_lines(
            self.session, self._step_list.filter, status, saving=saving, width=width
        )

    def _key(self, action: str) -> str:
        return keys.sign(self.PLACE, action, self.app.settings.keys)

    def _place_ledger(self) -> None:
        """A small terminal has room for one pane. There the ledger shows only while in use."""
        wanted = self._ledger_wanted
        if wanted is None:
            wanted = self.size.width >= _WIDTH_FOR_BOTH or self.size.height >= _HEIGHT_FOR_BOTH
        self._ledger.display = wanted or self._ledger.has_focus
        hint = "" if self._ledger.display else f"{self._key('switch_pane')}: ledger"
        self._view.border_title = Content(hint) if hint else None
