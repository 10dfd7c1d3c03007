"""What the person has made of suggested rules, each known here by a hash of its meaning."""

from collections.abc import Iterable

from sessions.store.history import History


def decide(history: History, project: str, meanings: Iterable[str], pin: str = "") -> None:
    """Record that a suggested rule became `pin` or, without one, that it was rejected."""
    rows = [(project, meaning, pin) for meaning in meanings]
    with history.database:
        history.database.executemany("INSERT OR REPLACE INTO rule_choices VALUES (?, ?, ?)", rows)


def decided(history: History, projects: Iterable[str]) -> set[str]:
    sql = "SELECT meaning FROM rule_choices WHERE project = ?"
    return {meaning for project in projects for (meaning,) in history.database.rows(sql, project)}


def note_origins(history: History, pin: str, sessions: Iterable[str]) -> None:
    """`sessions` are the ids of those in which the pinned rule was said."""
    sql = "INSERT OR IGNORE INTO pin_origins SELECT ?, number FROM sessions WHERE id = ?"
    with history.database:
        history.database.executemany(sql, [(pin, session) for session in sessions])


def origins(history: History, pin: str) -> list[str]:
    """Oldest first."""
    sql = """SELECT id FROM pin_origins JOIN sessions ON number = session
    WHERE pin = ? ORDER BY started"""
    return [session for (session,) in history.database.rows(sql, pin)]
