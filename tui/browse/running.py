"""The running sessions, at the top of the app."""

from typing import TYPE_CHECKING

from rich.text import Text
from textual.geometry import Size

from sessions.model.text import folder_name
from sessions.tui.browse.shared_cursor import SharedCursorList
from sessions.tui.widgets.columns import cell, row, widest
from sessions.views import listing
from sessions.views import status as wording

if TYPE_CHECKING:
    from sessions.status.model import SessionStatus

_STATE_CELLS = 9
_DURATION_CELLS = 3
_CONTEXT_CELLS = 8
_ROOMY = 100  # From this width there is room for the folder, and for the word after the context.


class RunningList(SharedCursorList):
    def __init__(self) -> None:
        super().__init__("pane", has_cursor=False)
        self.statuses: list[SessionStatus] = []
        self.display = False

    @property
    def count(self) -> int:
        return len(self.statuses)

    @property
    def status(self) -> "SessionStatus | None":
        return self.statuses[self.cursor] if self.statuses else None

    def show(self, statuses: "list[SessionStatus]") -> None:
        """The cursor stays on its session, wherever that has moved."""
        chosen = self.status
        if len(statuses) != self.count:
            self.refresh(layout=True)
        self.statuses = statuses
        ids = [status.id for status in statuses]
        if self.has_cursor and chosen and chosen.id in ids:
            self.cursor = ids.index(chosen.id)
        self.border_title = " · ".join(text for text, _ in wording.tally(statuses))
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.count

    def draw(self, index: int, width: int) -> list[Text]:
        status = self.statuses[index]
        is_roomy = width >= _ROOMY
        agents = widest({other.agent for other in self.statuses}, "", 9)
        folders = widest({folder_name(other.cwd) for other in self.statuses}, "", 16)
        left = Text.assemble(
            cell(wording.state_label(status), _STATE_CELLS, wording.TONES[status.activity.state]),
            cell(wording.duration(status), _DURATION_CELLS, "faint", right=True),
            cell(status.agent, agents, listing.agent_tone(status.agent)),
            cell(folder_name(status.cwd), folders if is_roomy else 0, "faint"),
        )
        context = wording.context(status)
        if context and is_roomy:
            context += " ctx"
        right = cell(context, _CONTEXT_CELLS if is_roomy else 4, "faint", right=True)
        room = width + 2 - left.cell_len - right.cell_len
        titles = widest(set(map(wording.title, self.statuses)), "", room * 2 // 5 - 2)
        title = cell(wording.title(status), max(titles, 1))
        detail_cells = max(room - title.cell_len - 2, 1)
        detail = cell(status.activity.detail, detail_cells, wording.detail_tone(status))
        return [row(left, title, detail, right)]
