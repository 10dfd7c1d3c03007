"""The lines above the list: its scope and order, a tab for each agent, and a remark."""

from collections import Counter
from typing import TYPE_CHECKING

from rich.text import Text

from sessions.model.text import folder_name
from sessions.tui.browse.catalog import ListQuery, ListResult
from sessions.tui.widgets.line import clickable
from sessions.tui.widgets.text import joined, plain
from sessions.views.listing import agent_tone
from sessions.views.status import tally

if TYPE_CHECKING:
    from sessions.status.model import SessionStatus

_BAR_CELLS = 12
_CELLS_PER_TAB_KEPT = 30  # In a narrow terminal, fewer tabs stay to the left of the chosen one.


def scope(list_query: ListQuery, is_demo: bool) -> Text:
    project = plain(
        folder_name(list_query.project)[:24] if list_query.project else "all projects", "muted"
    )
    order = Text(
        "newest" if list_query.order == "best" and not list_query.query else list_query.order,
        "muted",
    )
    demo = Text("demo" if is_demo else "", "key")
    return joined([demo, clickable(project, "screen.scope"), clickable(order, "screen.sort")])


def tabs(agents: list[str | None], chosen: str | None, counts: Counter[str], width: int) -> Text:
    """The agent None stands for all."""
    labels = []
    for place, agent in enumerate(agents):
        text = f"{agent} {counts[agent]:,}" if agent else f"all {counts.total():,}"
        tone = agent_tone(agent) if agent else "muted"
        label = plain(text, "hit" if agent == chosen else tone)
        labels.append(clickable(label, f"screen.agent({place})"))
    first = max(agents.index(chosen) - width // _CELLS_PER_TAB_KEPT, 0)
    return joined(labels[first:], "   ")


def progress(stage: str, share: float) -> Text:
    filled = round(share * _BAR_CELLS)
    return Text.assemble(
        (f"{stage} ", "muted"), ("━" * filled, "accent"), ("━" * (_BAR_CELLS - filled), "rule")
    )


def remark(listing: ListResult, statuses: "list[SessionStatus]", width: int) -> Text:
    if listing.remark:
        return plain(listing.remark[: width * 2 // 3], "accent")
    if not listing.rows and listing.list_query.project:
        widen = clickable(Text("look in all", "key"), "screen.scope")
        return Text.assemble(("nothing in this project; ", "muted"), widen)
    if not listing.list_query.query:
        return Text()
    if not listing.rows:
        return Text("nothing found", "muted")
    # A search hides the running sessions.
    return joined([Text(*count) for count in tally(statuses)])
