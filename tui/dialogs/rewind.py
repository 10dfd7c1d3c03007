"""The preview of a rewind or an undo, and the key that carries it out."""

from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget

from sessions.checkpoints import diffs
from sessions.checkpoints.journal import RewindRecord
from sessions.handoff.rewinding import rewind
from sessions.model.session import Session
from sessions.model.text import counted, from_home
from sessions.rewind import build_plan, steps, undo
from sessions.rewind.alignment import Alignment
from sessions.rewind.model import WRITING, Listed, Plan
from sessions.rewind.places import locate
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.base import Dialog
from sessions.tui.widgets.line import LineWidget
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.text import diff_lines, hanging, indented, plain
from sessions.views import rewinds

_DIFFED_FILES = 40
_DIFF_LINES = 200
_LISTED_COMMANDS = 3
_DOUBT = "; the command does not name it, so it may be your own edit"


class _Files(LineList):
    def __init__(self) -> None:
        super().__init__()
        self.plan: Plan | None = None
        self.rows: list[Listed] = []
        self.hunks: dict[str, str] = {}
        self.kept: set[str] = set()

    @property
    def count(self) -> int:
        return len(self.rows)

    def draw(self, index: int, width: int) -> list[Text]:
        name, entry, _ = self.rows[index]
        heading, tone = rewinds.HEADINGS[entry.action]
        box = "    "
        if entry.action in WRITING:
            box = "[ ] " if name in self.kept else "[x] "
        head = Text.assemble((box, "muted"), (f"{heading:12}", tone), plain(name, "bold"), "  ")
        doubt = _DOUBT if entry.unnamed and entry.action in WRITING else ""
        lines = hanging(
            head,
            rewinds.remark(entry) + doubt,
            max(width, head.cell_len + 20),
            style="accent" if doubt else "faint",
            limit=4,
        )
        if name in self.kept:
            return lines
        return lines + indented(diff_lines(self.hunks.get(name, ""), _DIFF_LINES), 4)


class RewindDialog(Dialog):
    PLACE = "rewind"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(
        self, session: Session, plan: Callable[[History], Plan], undoing: bool = False
    ) -> None:
        super().__init__("Rewind")
        self._session = session
        self._plan = plan
        self._undoing = undoing
        self._files = _Files()
        self._heading = LineWidget(self._head)
        self._interrupted: RewindRecord | None = None
        self._conversation = False
        self._applying = False

    def body(self) -> Iterable[Widget]:
        return [self._heading, self._files]

    def on_mount(self) -> None:
        self.load(self._preview, self._show)

    def on_line_list_chosen(self) -> None:
        self.action_toggle_file()

    def action_toggle_file(self) -> None:
        files = self._files
        if not files.rows or self._interrupted:
            return
        name, entry, store = files.rows[files.cursor]
        if entry.action in WRITING:
            rows = (row for row in files.rows if row.store is store and entry.group)
            files.kept ^= {name, *(row.name for row in rows if row.entry.group == entry.group)}
            files.redraw()
            self._heading.redraw()

    def action_conversation(self) -> None:
        from sessions.handoff.cut import cut_point

        def allow(_: object) -> None:
            self._conversation = not self._conversation
            self._heading.redraw()

        if (plan := self._files.plan) and (step := plan.step):
            jobs.run(self, "cut", lambda history: cut_point(history, self._session, step), allow)

    def action_apply(self) -> None:
        if (plan := self._files.plan) and not self._applying:
            self._applying = True
            self._heading.redraw()
            self.load(
                lambda history: self._carry_out(history, plan.without(self._files.kept)),
                self._applied,
            )

    def action_close(self) -> None:
        self._applying = False
        super().action_close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not self._applying

    def _preview(self, history: History) -> tuple[Plan, dict[str, str]]:
        store = locate(history, self._session).store
        found = None if self._undoing else undo.interrupted(history, store)
        self._interrupted = found[1] if found else None
        plan = build_plan.plan_rest(*found) if found else self._plan(history)
        offered = [row for row in rewinds.in_order(plan.listed) if row.entry.offered]
        hunks = {
            name: diffs.hunks(holder, entry.path, entry.old, entry.new)
            for name, entry, holder in offered[:_DIFFED_FILES]
        }
        return plan, hunks

    def _show(self, preview: tuple[Plan, dict[str, str]]) -> None:
        plan, self._files.hunks = preview
        self._files.plan = plan
        self._files.rows = rewinds.in_order(plan.listed)
        self.entitle(plan.title)
        self._files.redraw()
        self._heading.redraw()

    def _carry_out(self, history: History, plan: Plan) -> tuple[list[str], str]:
        done = rewind(history, plan, conversation=self._conversation, interrupted=self._interrupted)
        told = rewinds.told(plan, done.files)
        if done.failure:
            told.append(done.failure)
        return told, done.conversation.start.shell_line() if done.conversation else ""

    def _applied(self, result: tuple[list[str], str]) -> None:
        told, resume = result
        if resume:
            self.app.copy_to_clipboard(resume)
            told.append(f"Carry on with (copied): {resume}")
        self.app.tell("\n".join(told))
        self.action_close()

    def _head(self, width: int) -> list[Text]:
        plan = self._files.plan
        if plan is None or self._applying:
            return [Text("One moment…", "faint")]
        count = plan.without(self._files.kept).change_count
        summary = f"{counted(count, 'file')} will change in {from_home(plan.store.root)}"
        if plan.others:
            summary += f" and {counted(len(plan.others), 'other work tree')}"
        if self._conversation:
            summary += ", and the conversation is cut there"
        lines = [plain(plan.subject, "bold")] if plan.subject else []
        lines.append(plain(summary, "muted"))
        for warning in self._warnings(plan):
            lines += hanging(Text("! ", "accent"), warning, width, style="accent", limit=2)
        return [*lines, Text()]

    def _warnings(self, plan: Plan) -> Iterator[str]:
        if self._interrupted:
            yield "It was interrupted. Go ahead to finish it, or close this and undo it."
        yield from plan.warnings
        for step, line in plan.commands[:_LISTED_COMMANDS]:
            yield f"No checkpoint shows what step {step} changed: $ {line}"
        unlisted = len(plan.commands) - _LISTED_COMMANDS
        if unlisted > 0:
            yield f"Nor {counted(unlisted, 'more command')}, so this rewind is partial."


def rewind_dialog(session: Session, step: int, alone: bool) -> RewindDialog:
    plan = steps.plan_only if alone else steps.plan_before
    return RewindDialog(session, lambda history: plan(Alignment(history, session), step))


def undo_dialog(session: Session) -> RewindDialog:
    def plan(history: History) -> Plan:
        return undo.plan_undo(history, locate(history, session).store)

    return RewindDialog(session, plan, undoing=True)
