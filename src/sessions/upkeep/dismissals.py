"""Takes a forgotten session's words out of the dismissals, which quote what they strike."""

from sessions.ledger.load import load_ledger
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store.history import History

_SOURCES = (Kind.PROMPT, Kind.ANSWER, Kind.TASK, Kind.GOAL, Kind.INSTRUCTIONS, Kind.SKILL)


def forget_dismissals(history: History, forgotten: list[Session]) -> None:
    """One for a whole project goes, unless a session that stays has the same words."""
    database = history.database
    numbers = {session.number for session in forgotten}
    dismissals = database.rows("SELECT rowid, obligation, session, project, text FROM dismissals")
    if not dismissals:
        return
    ledgers = [load_ledger(history, session) for session in forgotten]
    obligations = [obligation for ledger in ledgers for obligation in ledger.obligations]
    ids = {obligation.id for obligation in obligations}
    texts = {obligation.text for obligation in obligations}
    said = "\n".join(_words(history, session) for session in forgotten)
    for row, obligation, number, project, text in dismissals:
        if obligation not in ids and text not in texts and _squeezed(text) not in said:
            continue
        if number is not None:  # In one session, the id is enough to strike it.
            database.execute("UPDATE dismissals SET text = '' WHERE rowid = ?", (row,))
            continue
        staying = [kept for kept in history.sessions(project=project) if kept.number not in numbers]
        is_pinned = database.value(
            "SELECT 1 FROM pins WHERE id = ? AND session IS NULL", obligation
        )
        if not is_pinned and not any(_squeezed(text) in _words(history, kept) for kept in staying):
            database.execute("DELETE FROM dismissals WHERE rowid = ?", (row,))


def _words(history: History, session: Session) -> str:
    steps = history.outline(session.number).steps(*_SOURCES)
    return "\n".join(_squeezed(event.text) for event in history.events_at(session.number, steps))


def _squeezed(text: str) -> str:
    return "".join(text.split())
