"""How much of each agent's usage limit is left, where its logs say."""

import time

from sessions.indexers import registry
from sessions.indexers.base.presence import Quota
from sessions.model.text import clock
from sessions.status.glance import glance_at
from sessions.store.history import History

_SESSIONS_TRIED = 5
_UNDATED_SECONDS = 5 * 3600  # How long a limit with no time of reset is taken to hold.
_WINDOWS = {300: "5-hour", 1440: "daily", 10_080: "weekly"}


def quotas_by_agent(history: History) -> dict[str, list[Quota]]:
    """The windows that have not been reset since they were logged. An unknown quota is left out."""
    sessions = history.sessions()
    found = {}
    for agent in registry.presences():
        newest = [session for session in sessions if session.agent == agent][:_SESSIONS_TRIED]
        for session in newest:
            glance = glance_at(session)
            current = [quota for quota in glance.quotas if is_current(quota, session.updated)]
            if current:
                found[agent] = current
            # An agent that logs only its refusals is no longer limited once a later turn ran.
            if glance.quotas or _was_answered(history, session.number):
                break
    return found


def is_current(quota: Quota, logged: float) -> bool:
    return time.time() < (quota.resets or logged + _UNDATED_SECONDS)


def is_spent(quotas: list[Quota]) -> bool:
    return any(quota.used_percent >= 100 for quota in quotas)


def window_name(quota: Quota) -> str:
    """Such as "5-hour limit"."""
    if not quota.minutes:
        return "usage limit"
    return _WINDOWS.get(quota.minutes, f"{quota.minutes / 60:g}-hour") + " limit"


def in_words(quotas: list[Quota]) -> str:
    """Such as "12% of the 5-hour limit left, 60% of the weekly limit left"."""
    spent = [quota for quota in quotas if quota.used_percent >= 100]
    if spent:
        longest = max(spent, key=lambda quota: quota.resets)
        until = f" until {clock(longest.resets)}" if longest.resets else ""
        return f"{window_name(longest)} reached{until}"
    return ", ".join(
        f"{100 - quota.used_percent:.0f}% of the {window_name(quota)} left" for quota in quotas
    )


def _was_answered(history: History, number: int) -> bool:
    return any(history.outline(number).contexts)
