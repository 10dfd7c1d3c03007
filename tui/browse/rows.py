"""The list of sessions, and the heads of its columns."""

from typing import NamedTuple

from rich.text import Text

from sessions.model.session import Session
from sessions.model.text import folder_name
from sessions.tui.browse.catalog import Catalog, SessionRow
from sessions.tui.browse.shared_cursor import SharedCursorList
from sessions.tui.widgets.columns import cell, row, widest
from sessions.tui.widgets.text import joined, plain, spread
from sessions.views import listing
from sessions.views import status as status_wording

_ROWS_MEASURED = 500
_TURNS_CELLS = 5
_DATE_CELLS = 8
_ROOMY_TITLE_CELLS = 46
_LEAST_TITLE_CELLS = 36  # The branch and the turns are left out sooner than squeeze it further.


class _Widths(NamedTuple):
    """Of each column; 0 for one that is left out."""

    agent: int = 0
    project: int = 0
    branch: int = 0
    turns: int = 0
    date: int = 0

    @property
    def title_start(self) -> int:
        return self.agent + 4

    def title(self, width: int) -> int:
        return width - 2 - sum(cells + 2 for cells in self if cells)


class SessionList(SharedCursorList):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__()
        self._catalog = catalog
        self._wanted = _Widths()
        self.rows: list[SessionRow] = []

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def row(self) -> SessionRow | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: list[SessionRow], with_projects: bool) -> None:
        self.rows = rows
        sessions = [listed.session for listed in rows[:_ROWS_MEASURED]]
        projects = set(map(self._project, sessions)) if with_projects else set()
        self._wanted = _Widths(
            agent=widest({listed.session.agent for listed in rows}, "agent", 9),
            project=widest(projects, "project", 16),
            branch=widest(set(map(listing.branch, sessions)), "branch", 20),
            turns=_TURNS_CELLS,
            date=_DATE_CELLS,
        )
        self.redraw()

    def heads(self, width: int) -> list[Text]:
        """`width` is that of a line with the same margins as the list."""
        if not self.rows:
            return [Text()]
        widths = self._widths(width)
        left = Text.assemble("  ", cell("agent", widths.agent), "title")
        right = row(
            cell("findings", len("findings")),
            cell("project", widths.project),
            cell("branch", widths.branch),
            cell("turns", widths.turns),
            cell("date", widths.date, right=True),
        )
        heads = spread(left, right, width)
        heads.stylize("faint")
        return [heads]

    def draw(self, index: int, width: int) -> list[Text]:
        listed = self.rows[index]
        session = listed.session
        widths = self._widths(width)
        left = Text.assemble(
            self._state_sign(session),
            cell(session.agent, widths.agent, listing.agent_tone(session.agent)),
            _title(listed),
        )
        remarks = self._remarks(listed, widths.title(width) // 2)
        right = row(
            Text.assemble(remarks, "  " if remarks else " "),
            cell(self._project(session), widths.project, "muted"),
            cell(listing.branch(session), widths.branch, "faint"),
            cell(str(session.prompts), widths.turns, "faint", right=True),
            cell(listing.date(session.updated), widths.date, "faint", right=True),
        )
        lines = [spread(left, right, width)]
        if listed.hit and listed.hit.snippet:
            snippet = plain(listed.hit.snippet, "muted")
            for start, end in listed.hit.spans:
                snippet.stylize("hit", start, end)
            lines.append(Text.assemble(" " * widths.title_start, snippet))
        return lines

    def _widths(self, width: int) -> _Widths:
        wanted = self._wanted
        narrow = wanted._replace(project=min(wanted.project, 11), branch=min(wanted.branch, 12))
        if wanted.title(width) >= _ROOMY_TITLE_CELLS:
            return wanted
        for widths in (narrow, narrow._replace(branch=0)):
            if widths.title(width) >= _LEAST_TITLE_CELLS:
                return widths
        return narrow._replace(branch=0, turns=0)

    def _project(self, session: Session) -> str:
        return folder_name(self._catalog.groups.of(session.project))

    def _state_sign(self, session: Session) -> Text:
        status = self.app.monitor.status_of(session)
        if status is None:
            return Text("  ")
        state = status.activity.state
        return Text(f"{status_wording.SIGNS[state]} ", status_wording.TONES[state])

    def _remarks(self, listed: SessionRow, room: int) -> Text:
        session = listed.session
        badges = self._catalog.badges.get(session.number)
        phrases = listing.remarks(session, badges, session.number in self._catalog.handed_on)
        words = joined([Text(*phrase) for phrase in listing.shortened(phrases, room)], ", ")
        subagents = Text(f"↳{listed.subagents}" if listed.subagents else "", "faint")
        return joined([subagents, words], " ")


def _title(listed: SessionRow) -> Text:
    session = listed.session
    relation = listing.RELATIONS.get(session.relation)
    lead = "  " * max(listed.depth - 1, 0) + (f"{relation} " if relation else "")
    is_minor = session.relation == "subagent" or session.archived
    return Text.assemble((lead, "faint"), plain(session.title, "muted" if is_minor else ""))
