"""The two lines above a timeline."""

from rich.text import Text

from sessions.model.session import Session
from sessions.status.model import SessionStatus
from sessions.tui.timeline.rows import Traces
from sessions.tui.timeline.view import facts
from sessions.tui.widgets.line import clickable
from sessions.tui.widgets.text import joined, plain, spread
from sessions.views.status import TONES, state_label


def heading_lines(
    session: Session, shown: str, status: SessionStatus | None, saving: Text, width: int
) -> list[Text]:
    """`shown` is the name of the filter, and `saving` says how it stands with checkpoints."""
    states = []
    if shown != "everything":
        states.append(Text(f"only {shown}", "accent"))
    if status:
        states.append(Text(state_label(status), TONES[status.activity.state]))
    return [
        spread(plain(session.title, "bold"), joined(states), width),
        spread(facts(session), saving, width),
    ]


def checkpoint_state(traces: Traces, *, running: bool, watching: bool, watch_key: str) -> Text:
    """Checkpoints are shown as "on" only if this session has some, and more would be taken."""
    if traces.hooked is None:
        return Text()
    if traces.checkpoints:
        is_on = traces.hooked or watching
        return Text("◆ checkpoints on" if is_on else "◆ has checkpoints", "info")
    if watching:
        return Text("watching: no checkpoints yet", "muted")
    if running:
        offer = Text(f"no checkpoints: {watch_key} turns them on", "accent")
        return clickable(offer, "screen.watch")
    return Text("no checkpoints", "muted")
