"""The list of sessions."""

from rich.cells import cell_len
from rich.text import Text

from sessions.model.ledger import Badges
from sessions.model.session import Session
from sessions.model.text import age, folder_name
from sessions.running.find import is_running
from sessions.tui.browse.catalog import Catalog, SessionRow
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.text import joined, plain, spread

BADGES = (
    ("broken", "✗", "bad", "broken rule"),
    ("false_claims", "≠", "bad", "false claim"),
    ("dropped", "!", "accent", "dropped obligation"),
    ("open", "○", "muted", "open item"),
)
RELATIONS = {"subagent": "↳", "fork": "⑂", "handoff": "⇄"}
_PROJECT_CELLS = 12


class SessionList(LineList, can_focus=False):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__("pane active")
        self._catalog = catalog
        self.rows: list[SessionRow] = []
        self.agent_cells = 6
        self.project_cells = 0

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def row(self) -> SessionRow | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: list[SessionRow], with_projects: bool) -> None:
        self.rows = rows
        self.agent_cells = max(map(len, {row.session.agent for row in rows}), default=0)
        projects = {row.session.project for row in rows if with_projects}
        self.project_cells = min(
            max((cell_len(folder_name(each)) for each in projects), default=0), _PROJECT_CELLS
        )
        self.redraw()

    def draw(self, index: int, width: int) -> list[Text]:
        session, depth, subagents, hit = self.rows[index]
        relation = RELATIONS.get(session.relation, "")
        left = Text.assemble(
            ("● ", "good") if is_running(session) else "  ",
            plain(session.agent.ljust(self.agent_cells + 1), "info"),
            ("  " * max(depth - 1, 0) + f"{relation} " * bool(relation), "faint"),
            plain(
                session.title, "muted" if session.relation == "subagent" or session.archived else ""
            ),
        )
        project = plain(folder_name(session.project), "faint")
        project.truncate(self.project_cells, overflow="ellipsis", pad=True)
        right = [badge_signs(session, self._catalog.badges.get(session.number), subagents)]
        right += [project] * bool(self.project_cells) + [
            Text(age(session.updated).rjust(4), "faint")
        ]
        lines = [spread(left, joined(right, " "), width)]
        if hit and hit.snippet:
            snippet = plain(hit.snippet, "muted")
            for start, end in hit.spans:
                snippet.stylize("hit", start, end)
            lines.append(Text.assemble(" " * (self.agent_cells + 3), snippet))
        return lines


def badge_signs(session: Session, badges: Badges | None, subagents: int = 0) -> Text:
    signs = [Text(f"↳{subagents}", "faint")] * bool(subagents)
    signs += [Text(f"┃{session.compactions}", "muted")] * bool(session.compactions)
    if badges:
        signs += [
            Text(f"{sign}{count}", tone)
            for name, sign, tone, _ in BADGES
            if (count := getattr(badges, name))
        ]
    elif session.relation != "subagent":
        signs.append(Text("…", "faint"))
    return joined(signs, " ")
