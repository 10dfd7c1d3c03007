"""PASS, FAIL or UNKNOWN, from the workspace as it is now."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from sessions.ledger.load import load_ledger
from sessions.model.session import Session
from sessions.model.text import counted, from_home
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.base import Dialog, Writer
from sessions.tui.widgets.text import hanging, indented, plain, wrapped
from sessions.verify.report import Report
from sessions.verify.rerun import acceptance_commands, rerun
from sessions.verify.verification import verify
from sessions.workspace import find_workspace, workspace_of

_TONES = {"PASS": "good", "FAIL": "bad", "UNKNOWN": "accent"}
_INDENT = 15
_HASHES = 3


class VerifyDialog(Dialog):
    PLACE = "verify"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(self, session: Session) -> None:
        super().__init__("Verify")
        self._session = session

    def on_mount(self) -> None:
        self.load(self._verify, self.page.show)

    def action_run(self) -> None:
        def commands(history: History) -> tuple[list[str], str]:
            folder = workspace_of(history, self._session).folder
            return acceptance_commands(load_ledger(history, self._session)), folder

        jobs.run(self, "commands", commands, lambda found: self._ask(*found))

    def _ask(self, commands: list[str], folder: str) -> None:
        def run() -> None:
            self.page.show(
                lambda _: [Text(f"Running {counted(len(commands), 'command')}…", "faint")]
            )
            self.load(partial(self._verify, commands=commands), self.page.show)

        if commands:
            self.app.push_screen(_Consent(commands, folder, run))
        else:
            self.app.tell(
                "There is no acceptance command. Add one with `sessions pin TEXT --check CMD`."
            )

    def _verify(self, history: History, commands: Sequence[str] = ()) -> Writer:
        reruns = [rerun(command, workspace_of(history, self._session)) for command in commands]
        return partial(
            _lines, verify(history, self._session, find_workspace(history, self._session), reruns)
        )


class _Consent(Dialog):
    """A log is untrusted, so every command is shown whole before it runs."""

    PLACE = "consent"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(self, commands: list[str], folder: str, then: Callable[[], object]) -> None:
        super().__init__("Run these commands?")
        self._commands = commands
        self._folder = folder
        self._then = then

    def on_mount(self) -> None:
        self.page.show(self._lines)

    def action_agree(self) -> None:
        self.dismiss()
        self._then()

    def _lines(self, width: int) -> list[Text]:
        lines = wrapped(
            f"They come from the session's log or your pins, and would run in {self._folder}:\n",
            width,
        )
        return lines + [
            line
            for command in self._commands
            for line in hanging(Text("$ ", "info"), command, width, "bold")
        ]


def _lines(report: Report, width: int) -> list[Text]:
    verdict = Text(f"{report.result}  ", _TONES[report.result])
    verdict.stylize("bold")
    lines = [*hanging(verdict, report.note or from_home(report.workspace), width, "muted"), Text()]
    for item in report.items:
        sign = Text.assemble((f"{item.result:8}", _TONES[item.result]), (f"{item.kind:7}", "faint"))
        hashes = [
            plain(f"sha256 {digest[:12]}  {path}", "faint") for path, digest in item.hashes.items()
        ]
        lines += hanging(sign, " ".join(item.text.split()), width, limit=2)
        lines += indented(
            [*wrapped(item.reason, width - _INDENT, "muted"), *hashes[:_HASHES]], _INDENT
        )
    if report.never_run:
        lines += wrapped(f"\nNever run: {'; '.join(report.never_run)}", width, "accent")
    return lines
