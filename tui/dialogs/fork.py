"""Says what a fork will add to the repository, and makes it."""

from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from sessions.fork.conversation import Conversation
from sessions.fork.make import make_fork
from sessions.fork.plan import ForkPlan, plan_fork, require_installed
from sessions.handoff.targets import program_of, targets
from sessions.model.session import Session
from sessions.rewind.alignment import Alignment
from sessions.store.history import History
from sessions.tui import jobs, keys
from sessions.tui.dialogs.asking import Choose
from sessions.tui.dialogs.base import Dialog
from sessions.tui.widgets.text import report_lines
from sessions.views import fork as view


class ForkDialog(Dialog):
    PLACE = "fork"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(PLACE)

    def __init__(self, session: Session, step: int) -> None:
        super().__init__("Fork")
        self._session = session
        self._step = step
        self._plan: ForkPlan | None = None

    def on_mount(self) -> None:
        agent = self._session.agent
        self._plan_for(agent if program_of(agent) else targets()[0].name)

    def action_target(self) -> None:
        choices = {}
        for target in targets():
            is_here = target.installed or self.app.demo
            label = target.title if is_here else f"{target.title} (not installed)"
            choices[label] = partial(self._plan_for, target.name)
        self.app.push_screen(Choose("Fork into", choices))

    def action_launch(self) -> None:
        self._make(launch=not self.app.demo)

    def action_make(self) -> None:
        self._make(launch=False)

    def _plan_for(self, agent: str) -> None:
        self._plan = None
        self.load(
            lambda history: plan_fork(Alignment(history, self._session), self._step, agent=agent),
            self._show,
        )

    def _show(self, plan: ForkPlan) -> None:
        self._plan = plan
        self.page.show(partial(report_lines, list(view.additions(plan))))

    def _make(self, launch: bool) -> None:
        plan = self._plan
        if plan is None:
            return
        self._plan = None  # A second key press must not make a second fork.

        def make(history: History) -> Conversation:
            if launch:
                require_installed(plan.agent)
            return make_fork(history, plan)

        made = partial(self._made, plan, launch)
        jobs.run(self, "fork", make, made, partial(self._show, plan))

    def _made(self, plan: ForkPlan, launch: bool, conversation: Conversation) -> None:
        if launch:
            self.app.hand_over(conversation.start, [view.removal(plan).text])
            return
        self.app.copy_to_clipboard(conversation.start.shell_line())
        compare = keys.sign("timeline", "compare", self.app.settings.keys)
        self.app.tell(
            f"Made {plan.worktree}, and copied the command that starts the agent. "
            f"{compare} shows the two side by side."
        )
        self.action_close()
