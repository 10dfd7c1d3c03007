"""What a person should know before saying yes to a rewind."""

import time

from sessions.checkpoints import catalog
from sessions.checkpoints.store import Store
from sessions.model.events import Status
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.projects import project_of, top_of
from sessions.repository import Head, Repository
from sessions.rewind.alignment import Alignment
from sessions.rewind.calls import Call
from sessions.running.find import RECENT_SECONDS, Running, is_running
from sessions.store.history import History

_STEPS_NAMED = 8
STILL_RUNNING = (
    "An agent may still be running here. Stop it first, or it may write over the rewound files."
)


def about_liveness(session: Session) -> list[str]:
    return [STILL_RUNNING] if is_running(session) else []


def about_gaps(alignment: Alignment, steps: list[Call]) -> list[str]:
    keys = {step.event.key for step in steps}
    numbers_by_reason: dict[str, set[int]] = {}
    for tree in alignment.trees:
        for step, reason in tree.gaps.items():
            if step.event.key in keys:
                numbers_by_reason.setdefault(one_line(reason, 200), set()).add(step.top.step)
    return [
        f"The checkpoints have a gap at {_steps(numbers)}, so some changes may stay. {reason}"
        for reason, numbers in numbers_by_reason.items()
    ]


def about_background(alignment: Alignment, step: int, detached: set[str]) -> list[str]:
    """`detached` are the keys of the calls that ran on after they returned."""
    calls = [call for call in alignment.all_steps if call.event.key in detached]
    numbers = {
        call.top.step
        for call in calls
        if call.top.step >= step or call.event.status is Status.RUNNING
    }
    if not numbers:
        return []
    return [
        f"A command went on in the background after {_steps(numbers)}. What it changed may stay, "
        "and if it is still running it may write over the rewound files."
    ]


def about_running_agents(store: Store) -> list[str]:
    history = History()
    running = Running()
    sessions = history.sessions(project=project_of(store.root))
    folders = [session.cwd for session in sessions if running.includes(session)]
    folders += [sign.cwd for sign in running.signs.values() if sign.cwd]
    if any(top_of(folder) == store.root for folder in folders):
        return [STILL_RUNNING]
    return [STILL_RUNNING] if _unknown_agent_at_work(store, history) else []


def _unknown_agent_at_work(store: Store, history: History) -> bool:
    """Hooks tell of a session before its log has been read."""
    since = time.time() - RECENT_SECONDS
    return any(
        checkpoint.call and checkpoint.time > since and not history.find(checkpoint.session)
        for checkpoint in catalog.checkpoints(store)
    )


def about_repository(root: str, then: Head, now: Head) -> list[str]:
    if then.commit and not Repository(root):
        return [
            "The repository's .git is gone. Files come back; "
            "its history and ignored folders do not."
        ]
    if fault := Repository(root).fault():
        return [f"{fault} Until then, tracked files under an ignore rule may not be saved."]
    warnings = []
    if (then.commit and not now.commit.startswith(then.commit)) or (
        then.branch and then.branch != now.branch
    ):
        warnings.append(
            f"HEAD has moved from {_describe(then)} to {_describe(now)}. "
            "It stays there, and the rewind will show as local changes."
        )
    if now.operation and now.operation != then.operation:
        warnings.append(
            f"A {now.operation} has begun since. Only files change: it stays under way."
        )
    return warnings


def _steps(numbers: set[int]) -> str:
    shown = ", ".join(map(str, sorted(numbers)[:_STEPS_NAMED]))
    more = " and more" if len(numbers) > _STEPS_NAMED else ""
    return f"step {shown}" if len(numbers) == 1 else f"steps {shown}{more}"


def _describe(head: Head) -> str:
    return " on ".join(filter(None, (head.commit[:10], head.branch))) or "no commit"
