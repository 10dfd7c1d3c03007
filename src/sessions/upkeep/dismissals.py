"""Takes a forgotten session's words out of the dismissals, which quote what they strike."""

from sessions.ledger.load import load_ledger
from sessions.model.events import Kind
from sessions.model.session import Session
from sessions.store import corrections
from sessions.store.history import History

_SOURCES = (Kind.PROMPT, Kind.ANSWER, Kind.TASK, Kind.GOAL, Kind.INSTRUCTIONS, Kind.SKILL)


def forget_dismissals(history: History, forgotten: list[Session]) -> None:
    """Remove the dismissals that quote forgotten sessions.

    One for a whole project goes, unless a session that stays has the same words.
    """
    database = history.database
    numbers = {session.number for session in forgotten}
    dismissals = corrections.dismissals(database)
    if not dismissals:
        return
    ledgers = [load_ledger(history, session) for session in forgotten]
    obligations = [obligation for ledger in ledgers for obligation in ledger.obligations]
    ids = {obligation.id for obligation in obligations}
    texts = {obligation.text for obligation in obligations}
    said = "\n".join(_words(history, session) for session in forgotten)
    for dismissal in dismissals:
        words = _without_spaces(dismissal.text)
        if dismissal.obligation not in ids and dismissal.text not in texts and words not in said:
            continue
        if dismissal.session is None:
            sessions = history.sessions(project=dismissal.project)
            staying = [kept for kept in sessions if kept.number not in numbers]
            is_pinned = corrections.project_pin(database, dismissal.obligation)
            if is_pinned or any(words in _words(history, kept) for kept in staying):
                continue
        corrections.erase_dismissal(database, dismissal)


def _words(history: History, session: Session) -> str:
    steps = history.outline(session.number).steps(*_SOURCES)
    return "\n".join(
        _without_spaces(event.text) for event in history.events_at(session.number, steps)
    )


def _without_spaces(text: str) -> str:
    return "".join(text.split())
