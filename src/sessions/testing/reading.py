"""Reads the logs in a test's home as the product does."""

from sessions import settings
from sessions.ingest.pending import survey
from sessions.ingest.problems import unread_logs, unread_records
from sessions.ingest.workers import read_sources
from sessions.model.events import Event
from sessions.store.history import History


def indexed(agent: str | None = None, history: History | None = None) -> History:
    """The history, with every log read to its end, or those of one agent."""
    history = history or History()
    config = settings.load()
    pending = survey(history.database, config, [agent] if agent else None)
    read_sources(history.database, config, pending)
    return history


def events_of(history: History, session_id: str) -> list[Event]:
    session = history.find(session_id)
    assert session, f"No session has the id {session_id}"
    return list(history.events(session.number))


def problems_of(history: History) -> dict[str, int]:
    """How often each thing could not be read, as `doctor` counts it."""
    counts = {problem.description: problem.records for problem in unread_records(history.database)}
    return counts | dict.fromkeys(failures_of(history), 1)


def failures_of(history: History) -> list[str]:
    """Why whole logs could not be read."""
    return [failure for _, failure in unread_logs(history.database)]
