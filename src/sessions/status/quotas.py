"""How much of each agent's usage limit is left, where its logs say."""

import time
from typing import NamedTuple

from sessions.model.events import Event
from sessions.model.text import clock
from sessions.model.usage import Quota
from sessions.store import usage
from sessions.store.history import History

_UNDATED_SECONDS = 5 * 3600  # How long a limit with no time of reset is taken to hold.
_RECENT = 100  # Sessions to look through.
_WINDOWS = {1440: "daily", 10_080: "weekly"}


class Allowance(NamedTuple):
    text: str  # Such as "12% of the 5-hour limit left".
    is_spent: bool


def allowances(history: History) -> dict[str, Allowance]:
    """What is left of each agent's limits. An agent whose logs do not tell is left out."""
    found = {}
    for agent in history.agents():
        limit = _standing_limit(history, agent)
        windows = usage.quotas(history, agent)
        if limit:
            found[agent] = Allowance(limit_in_words(limit), is_spent=True)
        elif windows:
            is_spent = any(window.used_percent >= 100 for window in windows)
            found[agent] = Allowance(", ".join(map(_left, windows)), is_spent)
    return found


def limit_in_words(limit: Event) -> str:
    if limit.resets:
        return f"usage limit until {clock(limit.resets)}"
    return "usage limit reached; no time of reset is given"


def _standing_limit(history: History, agent: str) -> Event | None:
    """The agent's last limit, unless it has reset or a session has finished a turn since."""
    from sessions.progress.ending import ending_of

    sessions = [session for session in history.sessions(limit=_RECENT) if session.agent == agent]
    for session in sessions:
        ending = ending_of(history, session)
        if ending.how == "limit":
            limit = history.event(session.number, ending.step)
            if limit and time.time() < (limit.resets or session.updated + _UNDATED_SECONDS):
                return limit
        if ending.how in ("limit", "answered"):
            break
    return None


def _left(window: Quota) -> str:
    name = _WINDOWS.get(window.window_minutes, f"{window.window_minutes / 60:g}-hour")
    return f"{max(100 - window.used_percent, 0):.0f}% of the {name} limit left"
