"""The preview of a rewind or an undo, and the key that carries it out."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget

from sessions.checkpoints import diffs, journal
from sessions.checkpoints.journal import RewindRecord
from sessions.model.session import Session
from sessions.model.text import counted, from_home
from sessions.rewind import build_plan, steps
from sessions.rewind.alignment import Alignment, locate
from sessions.rewind.model import WRITING, Plan
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.base import Dialog
from sessions.tui.widgets.line import Line
from sessions.tui.widgets.line_list import LineList
from sessions.tui.widgets.text import diff_lines, hanging, indented, plain
from sessions.views import rewinds

_DIFFED_FILES = 40
_DIFF_LINES = 200
_LISTED_COMMANDS = 3


class _Files(LineList):
    def __init__(self) -> None:
        super().__init__()
        self.plan: Plan | None = None
        self.hunks: dict[str, str] = {}
        self.kept: set[str] = set()

    @property
    def count(self) -> int:
        return len(self.plan.entries) if self.plan else 0

    def draw(self, index: int, width: int) -> list[Text]:
        assert self.plan
        entry = self.plan.entries[index]
        heading, tone = rewinds.HEADINGS[entry.action]
        box = (
            "    " if entry.action not in WRITING else "[ ] " if entry.path in self.kept else "[x] "
        )
        head = Text.assemble(
            (box, "muted"), (f"{heading:12}", tone), plain(entry.path, "bold"), "  "
        )
        doubt = "; the command does not name it, so it may be your own edit" * entry.unnamed
        lines = hanging(
            head,
            rewinds.remark(entry) + doubt,
            max(width, head.cell_len + 20),
            "accent" if doubt else "faint",
            4,
        )
        return (
            lines
            if entry.path in self.kept
            else lines + indented(diff_lines(self.hunks.get(entry.path, ""), _DIFF_LINES), 4)
        )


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
        self._heading = Line(self._head)
        self._interrupted: RewindRecord | None = None
        self._conversation = self._applying = False

    def body(self) -> Iterable[Widget]:
        return [self._heading, self._files]

    def on_mount(self) -> None:
        self.load(self._preview, self._show)

    def on_line_list_chosen(self) -> None:
        self.action_toggle_file()

    def action_toggle_file(self) -> None:
        files = self._files
        if (
            files.plan
            and files.count
            and not self._interrupted
            and (entry := files.plan.entries[files.cursor]).action in WRITING
        ):
            files.kept ^= {entry.path}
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
        store = locate(history, self._session, None)[1]
        self._interrupted = None if self._undoing else journal.unfinished(store)
        plan = (
            build_plan.plan_rest(store, self._interrupted)
            if self._interrupted
            else self._plan(history)
        )
        plan.entries[:] = rewinds.in_order(plan.entries)
        diffed = [each for each in plan.entries if each.action in (*WRITING, "side")][
            :_DIFFED_FILES
        ]
        return plan, {
            each.path: diffs.hunks(plan.store, each.path, each.old, each.new) for each in diffed
        }

    def _show(self, preview: tuple[Plan, dict[str, str]]) -> None:
        self._files.plan, self._files.hunks = preview
        self.entitle(preview[0].title)
        self._files.redraw()
        self._heading.redraw()

    def _carry_out(self, history: History, plan: Plan) -> tuple[list[str], str]:
        from sessions.handoff.cut import cut_conversation

        if self._interrupted:
            outcome = steps.finish(history, plan.store, self._interrupted)
        else:
            outcome = steps.carry_out(history, plan)
        told = rewinds.told(outcome)
        if self._conversation and plan.step:
            session = history.session(self._session.number) or self._session
            return told, cut_conversation(history, session, plan.step).start.shell_line()
        return told, ""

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
        count = len(plan.without(self._files.kept).changes)
        also = ", and the conversation is cut there" * self._conversation
        lines = [plain(plan.subject, "bold")] if plan.subject else []
        lines.append(
            plain(
                f"{counted(count, 'file')} will change in {from_home(plan.store.root)}{also}",
                "muted",
            )
        )
        warnings = ["It was interrupted. Go ahead to finish it, or close this and undo it."] * bool(
            self._interrupted
        )
        warnings += [
            *plan.warnings,
            *(
                f"No checkpoint shows what step {step} changed: $ {line}"
                for step, line in plan.commands[:_LISTED_COMMANDS]
            ),
        ]
        if len(plan.commands) > _LISTED_COMMANDS:
            warnings.append(
                f"Nor {counted(len(plan.commands) - _LISTED_COMMANDS, 'more command')}, so this rewind is partial."
            )
        return [
            *lines,
            *(
                line
                for warning in warnings
                for line in hanging(Text("! ", "accent"), warning, width, "accent", 2)
            ),
            Text(),
        ]


def rewind_dialog(session: Session, step: int, alone: bool) -> RewindDialog:
    plan = steps.plan_only if alone else steps.plan_before
    return RewindDialog(session, lambda history: plan(Alignment(history, session), step))


def undo_dialog(session: Session) -> RewindDialog:
    return RewindDialog(
        session,
        lambda history: build_plan.plan_undo(locate(history, session, None)[1]),
        undoing=True,
    )
