"""Reads the logs in the test's home as the product does."""

import json

from sessions import settings
from sessions.ingest.pending import survey
from sessions.ingest.workers import read_sources
from sessions.store.history import History


def write_lines(path, records, mode="w"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode, encoding="utf-8", newline="") as file:
        file.writelines(
            json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
            for record in records
        )
    return path


def indexed(agent=None, history=None):
    """The history, with every log read to its end, or those of one agent."""
    history = history or History()
    config = settings.load()
    read_sources(history.database, config, survey(history.database, config, agent and [agent]))
    return history


def events_of(history, session_id):
    return list(history.events(history.find(session_id).number))


def problems_of(history):
    failures = history.database.rows("SELECT failure, 1 FROM sources WHERE failure != ''")
    return dict(
        history.database.rows("SELECT description, sum(count) FROM problems GROUP BY 1") + failures
    )
