"""Whether hooks fire, what installing them would change, and the keys that do so."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from sessions.hooks import installation
from sessions.hooks.installation import ConfigChange, HookStatus
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.base import Dialog, Writer
from sessions.tui.widgets.text import diff_lines, hanging, plain, wrapped

_ABOUT = (
    "Hooks take a checkpoint around every step that can change files, give the open obligations back after each "
    "compaction, and keep every session. The gate also sends a false claim of success back to the agent, once."
)


class HooksDialog(Dialog):
    PLACE = "hooks"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(self) -> None:
        super().__init__("Hooks")
        self._shown = False  # Nothing is changed before the person has seen what would be.

    def on_mount(self) -> None:
        self.load(_look, self._show)

    def action_install(self, gate: bool = False) -> None:
        self._change(partial(installation.plan_install, gate=gate))

    def action_gate(self) -> None:
        self.action_install(gate=True)

    def action_uninstall(self) -> None:
        self._change(installation.plan_uninstall)

    def _change(self, plan: Callable[[list[str]], list[ConfigChange]]) -> None:
        def change(history: History) -> Writer:
            for each in plan(installation.hookable()):
                if each.edit.changes:
                    each.apply()
            return _look(history)

        if self._shown:
            jobs.run(self, "change", change, self._show)

    def _show(self, lines: Writer) -> None:
        self._shown = True
        self.page.show(lines)


def _look(history: History) -> Writer:
    reports = [installation.status(history, agent) for agent in installation.hookable()]
    off = [report.agent for report in reports if report.state == "off"]
    return partial(_lines, reports, installation.plan_install(off, gate=False) if off else [])


def _lines(reports: list[HookStatus], changes: list[ConfigChange], width: int) -> list[Text]:
    lines = [*wrapped(_ABOUT, width, "muted"), Text()]
    for report in reports:
        text = ". ".join(filter(None, (report.summary, report.remark)))
        lines += hanging(plain(f"{report.agent:10}", "info"), text, width, report.tone)
    for change in changes:
        lines += [
            Text(),
            plain(f"Installing changes {change.edit.path}", "heading"),
            *diff_lines(change.edit.diff()),
        ]
    return lines if reports else [*lines, plain("No agent that has hooks was found.")]
