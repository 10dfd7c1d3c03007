"""What a person should know before saying yes to a rewind."""

import time

from sessions.checkpoints import catalog
from sessions.checkpoints.store import Store
from sessions.projects import project_of, top_of
from sessions.repository import Head, Repository
from sessions.running.find import RECENT_SECONDS, Running
from sessions.store.history import History

STILL_RUNNING = (
    "An agent may still be running here. Stop it first, or it may write over the rewound files."
)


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
            "The repository's .git is gone. Files come back; its history and ignored folders do not."
        ]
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


def _describe(head: Head) -> str:
    return " on ".join(filter(None, (head.commit[:10], head.branch))) or "no commit"
