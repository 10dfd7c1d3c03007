"""What a person should know before saying yes to a rewind."""

import time

from sessions.checkpoints import catalog
from sessions.checkpoints.store import Store
from sessions.ingest.resolve import LIVE_SECONDS
from sessions.repository import Head, Repository

STILL_RUNNING = (
    "An agent may still be running here. Stop it first, or it may write over the rewound files."
)


def about_running_agents(store: Store) -> list[str]:
    since = time.time() - LIVE_SECONDS
    steps = (
        each
        for each in catalog.checkpoints(store)
        if each.kind in ("before", "after", "watch") and each.call
    )
    return [STILL_RUNNING] if any(checkpoint.time > since for checkpoint in steps) else []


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
