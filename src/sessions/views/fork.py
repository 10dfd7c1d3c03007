"""What a fork adds, and how to remove it."""

from collections.abc import Iterator

from sessions.fork.plan import ForkPlan
from sessions.handoff.targets import title_of
from sessions.model.text import one_line
from sessions.views.lines import Line

_NAMED_PATHS = 8


def additions(plan: ForkPlan) -> Iterator[Line]:
    yield Line(f'Fork of "{one_line(plan.session.title, 60)}" before step {plan.step}', "bold")
    yield Line(f"This adds to the repository in {plan.store.root}:")
    yield Line(f"  worktree  {plan.worktree}", "info")
    yield Line(f"  branch    {plan.branch}, at {plan.base[:10]}", "info")
    yield Line(
        "The worktree has the files as they were then, untracked ones and .env included. "
        f"{title_of(plan.agent)} gets the conversation up to there, and a note on what came after."
    )
    if plan.left_out:
        paths = ", ".join(plan.left_out[:_NAMED_PATHS])
        more = " and others" if len(plan.left_out) > _NAMED_PATHS else ""
        yield Line(f"No checkpoint holds {paths}{more}: install or copy what you need.", "accent")
    yield from (Line(warning, "accent") for warning in plan.warnings)
    yield removal(plan)


def removal(plan: ForkPlan) -> Line:
    return Line(f"To remove the fork, with any work in it: {plan.removal}", "muted")
