"""What the guard did: the calls that it stopped, and those that the person then let through."""

import time
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from sessions.model.calls import nickname
from sessions.model.events import Event
from sessions.store.history import History

# A call that was asked about and then ran had the person's leave, as had one that was allowed.
Outcome = Literal["denied", "asked", "allowed"]


def record(
    history: History, session: int, call: str, rules: Iterable[str], outcome: Outcome
) -> None:
    """`call` is the name that the hook had for it, and `rules` are the ids of those at stake."""
    rows = [(session, call, rule, outcome, time.time()) for rule in set(rules)]
    with history.database:
        history.database.executemany("INSERT INTO stops VALUES (?, ?, ?, ?, ?)", rows)


def times_enforced(history: History) -> Counter[str]:
    """How often the guard enforced each rule, by the rule's id."""
    rows = history.database.rows("SELECT rule FROM stops WHERE outcome != 'allowed'")
    return Counter(rule for (rule,) in rows)


def carry_over(history: History, old_rule: str, new_rule: str) -> None:
    """A rule keeps its record when it is reworded."""
    with history.database:
        history.database.execute("UPDATE stops SET rule = ? WHERE rule = ?", (new_rule, old_rule))


class Permits:
    """The calls of a session and its subagents that the person let through."""

    def __init__(self, history: History, session: int) -> None:
        sql = "SELECT call, rule FROM stops WHERE session = ? AND outcome != 'denied'"
        self._rows = history.database.rows(sql, session)

    def rules_for(self, event: Event) -> set[str]:
        """The ids of the rules that this call was allowed to break."""
        names = (event.key, nickname(event.text)) if self._rows else ()
        return {rule for call, rule in self._rows if call in names}
