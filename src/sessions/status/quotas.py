"""How much of each agent's usage limit is left, where its logs say."""

import time
from typing import NamedTuple

from sessions.model.events import Event
from sessions.model.text import clock
from sessions.model.usage import Quota
from sessions.progress.ending import ending_of
from sessions.store import usage
from sessions.store.history import History

_UNDATED_SECONDS = 5 * 3600  # How long a limit with no time of reset is taken to hold.
_WINDOWS = {1440: "daily", 10_080: "weekly"}


class Allowance(NamedTuple):
    text: str  # Such as "12% of the 5-hour limit left".
    is_spent: bool


def allowances(history: History) -> dict[str, Allowance]:
    """By agent. One whose logs do not tell is left out."""
    newest = {session.agent: session for session in reversed(history.sessions())}
    found = {}
    for agent, session in newest.items():
        ending = ending_of(history, session)
        limit = history.event(session.number, ending.step) if ending.how == "limit" else None
        windows = usage.quotas(history, agent)
        if limit and time.time() < (limit.resets or session.updated + _UNDATED_SECONDS):
            found[agent] = Allowance(limit_in_words(limit), is_spent=True)
        elif windows:
            is_spent = any(window.used_percent >= 100 for window in windows)
            found[agent] = Allowance(", ".join(map(_left, windows)), is_spent)
    return found


def limit_in_words(limit: Event) -> str:
    if limit.resets:
        return f"usage limit until {clock(limit.resets)}"
    return "usage limit reached; no time of reset is given"


def _left(window: Quota) -> str:
    name = _WINDOWS.get(window.window_minutes, f"{window.window_minutes / 60:g}-hour")
    return f"{max(100 - window.used_percent, 0):.0f}% of the {name} limit left"
