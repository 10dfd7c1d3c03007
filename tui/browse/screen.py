"""Search as you type, over every agent's sessions."""

import os
from collections import Counter
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Horizontal

from sessions.model.session import Session
from sessions.model.text import folder_name
from sessions.projects import project_of
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.browse.catalog import ORDERS, PAGE, Catalog, ListQuery, ListResult
from sessions.tui.browse.preview import Preview
from sessions.tui.browse.query import QueryBox
from sessions.tui.browse.rows import SessionList
from sessions.tui.screen import SessionScreen
from sessions.tui.timeline.rows import Reel
from sessions.tui.widgets.line import Keys, Line, clickable
from sessions.tui.widgets.line_list import LineList, Page
from sessions.tui.widgets.text import joined, plain, spread

_FIRST_SCREEN = 100
_PREVIEW_SECONDS = 0.04
_BAR_CELLS = 12


class BrowseScreen(SessionScreen):
    PLACE = "browse"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)
    AUTO_FOCUS = "QueryBox"

    def __init__(self) -> None:
        super().__init__()
        history = self.app.history
        self._project = project_of(os.getcwd())
        here = history.sessions(project=self._project, limit=_FIRST_SCREEN)
        self._catalog = Catalog(here or history.sessions(limit=_FIRST_SCREEN))
        self._wish = ListQuery(project=self._project if here else None)
        self._scope_chosen = bool(here)
        self._reload = jobs.Repeater(self, self._catalog.reload, self._reloaded)
        self.listing = ListResult(self._wish, [], Counter())
        self._box = QueryBox(self._catalog)
        self._list = SessionList(self._catalog)
        self._preview = Preview()
        self._scope = Line(self._scope_line)
        self._tabs = Line(self._tabs_line)
        self._welcome: Page | None = None
        self.rest = jobs.Delay(
            self, _PREVIEW_SECONDS, self._show_preview
        )  # So that the list is drawn first.

    @property
    def session(self) -> Session | None:
        return self._list.row and self._list.row.session

    def compose(self) -> ComposeResult:
        yield Horizontal(Line(lambda _: [Text("❯", "key")]), self._box, self._scope, classes="bar")
        yield self._tabs
        yield Container(self._list, self._preview, id="panes")
        yield Keys(self.PLACE)

    def on_mount(self) -> None:
        self._show(self._catalog.listing(self._wish))

    def reload(self) -> None:
        self._tabs.redraw()
        self.call_after_refresh(self._reload)

    def on_input_changed(self) -> None:
        self._want(query=self._box.value, limit=PAGE)

    def on_line_list_moved(self, event: LineList.Moved) -> None:
        if event.source is not self._list:
            return
        self.rest()
        if (
            self.listing.more
            and self._list.cursor > self._list.count - 4
            and self._wish == self.listing.wish
        ):
            self._want(limit=self._wish.limit * 4)

    def on_line_list_chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        from sessions.tui.timeline.screen import TimelineScreen

        if self._wish.query != self.listing.wish.query:  # Typed faster than it was searched for.
            self._show(self._catalog.listing(self._wish))
        if row := self._list.row:
            self.app.push_screen(TimelineScreen(row.session, row.step, self.listing.finder))
        elif self._welcome:
            self.app.exit("demo")

    def action_back(self) -> None:
        if self._box.value:
            self._box.clear()
        else:
            self.app.exit()

    def action_down(self) -> None:
        (self._welcome or self._list).action_down()

    def action_up(self) -> None:
        (self._welcome or self._list).action_up()

    def action_page_down(self) -> None:
        (self._welcome or self._list).action_page_down()

    def action_page_up(self) -> None:
        (self._welcome or self._list).action_page_up()

    def action_unfold(self) -> None:
        if self.session:
            self._want(unfolded=self._wish.unfolded | {self.session.id})

    def action_fold(self) -> None:
        if self.session:
            self._want(unfolded=self._wish.unfolded - {self.session.id, self.session.parent})

    def action_next_agent(self) -> None:
        if not self._box.complete():
            self.action_agent(self._agents().index(self._wish.agent) + 1)

    def action_previous_agent(self) -> None:
        self.action_agent(self._agents().index(self._wish.agent) - 1)

    def action_agent(self, place: int) -> None:
        agents = self._agents()
        self._want(agent=agents[place % len(agents)])

    def action_scope(self) -> None:
        self._scope_chosen = True
        self._want(project=None if self._wish.project else self._project)

    def action_sort(self) -> None:
        orders = [
            order
            for order in ORDERS
            if order != "newest" or self._wish.query or order == self._wish.order
        ]
        self._want(order=orders[(orders.index(self._wish.order) + 1) % len(orders)])

    def action_audit(self) -> None:
        from sessions.tui.dialogs.audit import AuditDialog

        if self.session:
            self.app.push_screen(AuditDialog(self.session, whole_project=True))

    def _want(self, **changes: object) -> None:
        wish = self._wish = self._wish._replace(**changes)  # type: ignore[arg-type]

        def listed(_: History) -> ListResult:
            return self._catalog.listing(wish)

        jobs.run(self, "listing", listed, self._show)

    def _reloaded(self, _: None) -> None:
        sessions = self._catalog.sessions.values()
        if (
            not self._scope_chosen
            and self._list.cursor == 0
            and any(each.project == self._project for each in sessions)
        ):
            self._scope_chosen = True
            self._wish = self._wish._replace(project=self._project)
        self._want()
        self._greet(not sessions and self.app.keeper.caught_up.is_set())

    def _show(self, listing: ListResult) -> None:
        same_list = listing.wish[:4] == self.listing.wish[:4]
        current = self.session if same_list and self._list.cursor else None
        self.listing = listing
        self._list.show(listing.rows, with_projects=listing.wish.project is None)
        if current:
            places = (
                place
                for place, row in enumerate(listing.rows)
                if row.session.id in (current.id, current.parent)
            )
            self._list.go(max(places, default=self._list.cursor))
        else:
            self._list.action_first()
        self._scope.redraw()
        self._tabs.redraw()

    def _show_preview(self) -> None:
        if row := self._list.row:
            badges = self._catalog.badges.get(row.session.number)
            self._preview.show(
                Reel(self.app.history, row.session), row.step, self.listing.finder, badges
            )
        else:
            self._preview.show(None, None, None, None)

    def _greet(self, empty: bool) -> None:
        from sessions.tui.browse.welcome import places, welcome

        self.query_one("#panes").display = not empty
        if empty and not self._welcome:
            page = self._welcome = Page()
            page.can_focus = False
            self.mount(page)
            jobs.run(
                self,
                "welcome",
                lambda _: places(),
                lambda looked: page.show(partial(welcome, looked)),
            )
        elif self._welcome and not empty:
            self._welcome.remove()
            self._welcome = None

    def _agents(self) -> list[str | None]:
        return [None, *sorted({*self.listing.counts, *filter(None, [self._wish.agent])})]

    def _scope_line(self, width: int) -> list[Text]:
        wish = self._wish
        scope = plain(folder_name(wish.project)[:24] if wish.project else "all projects", "muted")
        order = Text("newest" if wish.order == "best" and not wish.query else wish.order, "muted")
        demo = Text("demo" * self.app.demo, "key")
        return [joined([demo, clickable(scope, "screen.scope"), clickable(order, "screen.sort")])]

    def _tabs_line(self, width: int) -> list[Text]:
        counts = self.listing.counts
        tabs = []
        for place, agent in enumerate(self._agents()):
            label = f"{agent or 'all'} {counts[agent] if agent else counts.total():,}"
            tabs.append(
                clickable(
                    plain(label, "hit" if agent == self._wish.agent else "muted"),
                    f"screen.agent({place})",
                )
            )
        chosen = self._agents().index(self._wish.agent)
        line = joined(tabs[max(chosen - width // 30, 0) :], "   ")
        remark = plain(self.listing.remark[: width * 2 // 3], "accent")
        if progress := self.app.keeper.progress:
            filled = round(progress[1] * _BAR_CELLS)
            remark = Text.assemble(
                (f"{progress[0]} ", "muted"),
                ("━" * filled, "accent"),
                ("━" * (_BAR_CELLS - filled), "rule"),
            )
        elif not self.listing.rows and self._wish.project and not self.listing.remark:
            remark = Text.assemble(
                ("nothing in this project; ", "muted"),
                clickable(Text("look in all", "key"), "screen.scope"),
            )
        elif not self.listing.rows and self.listing.wish.query and not self.listing.remark:
            remark = Text("nothing found", "muted")
        return [spread(line, remark, width)]
