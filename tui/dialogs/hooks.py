"""Whether hooks fire, what installing them would change, and the keys that do so."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from sessions.config_edit.plan import ConfigPlan
from sessions.hooks import installation
from sessions.hooks.status import HookStatus, status
from sessions.model.text import from_home
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.base import Dialog, Writer
from sessions.tui.widgets.text import hanging, plain, wrapped

_ABOUT = (
    "Hooks take a checkpoint around every step that can change files, stop a step that breaks one "
    "of your rules, give the open obligations back after each compaction, and keep every session. "
    "The gate also sends a false claim of success back to the agent, once."
)


class HooksDialog(Dialog):
    PLACE = "hooks"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(self) -> None:
        super().__init__("Hooks")
        self._shown = False  # Nothing is changed before the person has seen what would be.

    def on_mount(self) -> None:
        self.load(_look, self._show)

    def action_install(self, gate: bool | None = None) -> None:
        self._change(partial(installation.plan_install, gate=gate), installation.install)

    def action_gate(self) -> None:
        self.action_install(gate=True)

    def action_uninstall(self) -> None:
        self._change(installation.plan_uninstall, installation.uninstall)

    def _change(
        self, make: Callable[[list[str]], ConfigPlan], apply: Callable[[ConfigPlan], None]
    ) -> None:
        def change(history: History) -> Writer:
            plan = make(installation.hookable())
            apply(plan)
            return _look(history, plan.faults)

        if self._shown:
            jobs.run(self, "change", change, self._show)

    def _show(self, lines: Writer) -> None:
        self._shown = True
        self.page.show(lines)


def _look(history: History, faults: dict[str, str] | None = None) -> Writer:
    """`faults` are those of the change that was just made."""
    reports = [status(history, agent) for agent in installation.hookable()]
    for report in reports:
        report.remark = (faults or {}).get(report.agent, report.remark)
    wanting = [report.agent for report in reports if report.state == "off" or report.outdated]
    due = installation.plan_install(wanting).due if wanting else {}
    changes = {
        agent: f"{installation.summary(agent, document)} {from_home(document.path)}"
        for agent, document in due.items()
    }
    return partial(_lines, reports, changes)


def _lines(reports: list[HookStatus], changes: dict[str, str], width: int) -> list[Text]:
    lines = [*wrapped(_ABOUT, width, "muted"), Text()]
    if not reports:
        return [*lines, plain("No agent that has hooks was found.")]
    for report in reports:
        text = ". ".join([report.summary, " ".join(report.remarks)]).removesuffix(". ")
        lines += hanging(plain(f"{report.agent:10}", "info"), text, width, report.tone)
    if changes:
        lines += [Text(), plain("Installing changes only this", "heading")]
    for agent, change in changes.items():
        lines += hanging(plain(f"{agent:10}", "info"), change, width)
    return lines
