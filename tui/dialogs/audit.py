"""The long-task figures of a session, with the steps behind them, or of its project by agent."""

from functools import partial

from rich.text import Text

from sessions.audit.figures import Figures
from sessions.audit.totals import audit, audit_session, chosen_sessions
from sessions.model.session import Session
from sessions.model.text import counted, folder_name
from sessions.store.history import History
from sessions.tui.dialogs.base import TextDialog, Writer
from sessions.tui.widgets.text import hanging, plain
from sessions.views import audit as wording


class AuditDialog(TextDialog):
    def __init__(self, session: Session, whole_project: bool = False) -> None:
        def figures(history: History) -> Writer:
            if whole_project:
                sessions = chosen_sessions(history, session.project)
                return partial(_by_agent, audit(history, sessions, "agent"))
            return partial(_with_steps, audit_session(history, session))

        super().__init__(
            f"Audit of {folder_name(session.project) if whole_project else session.title}", figures
        )


def _with_steps(figures: Figures, width: int) -> list[Text]:
    lines = []
    for label, cell, traces in zip(
        wording.LABELS.values(), wording.cells(figures), wording.traces(figures), strict=True
    ):
        lines.append(_figure(label, cell))
        for trace in traces:
            lines += hanging(
                Text(f"{trace.step:7}  ", "faint"), trace.text, width, style="muted", limit=2
            )
    return lines


def _by_agent(rows: list[Figures], width: int) -> list[Text]:
    lines = []
    for row in rows:
        lines.append(plain(f"{row.name} · {counted(row.sessions, 'session')}", "info"))
        lines += [*map(_figure, wording.LABELS.values(), wording.cells(row)), Text()]
    return lines


def _figure(label: str, cell: str) -> Text:
    return Text.assemble(f"{label:24}", (cell, "bold"))
