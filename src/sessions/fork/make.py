"""Carries out a fork: all of it, or none."""

import os

from sessions.fork import worktree
from sessions.fork.conversation import Conversation, carry_over
from sessions.fork.plan import ForkPlan
from sessions.store.history import History


def make_fork(
    history: History, plan: ForkPlan, note: str = "", arguments: tuple[str, ...] = ()
) -> Conversation:
    """`arguments` are the person's own, for the agent. Nothing here starts it."""
    worktree.add(plan.store, plan.state, base=plan.base, folder=plan.worktree, branch=plan.branch)
    try:
        os.makedirs(plan.folder, exist_ok=True)
        return carry_over(history, plan, note, arguments)
    except BaseException:
        worktree.remove(plan.store.root, plan.worktree, plan.branch)
        raise
