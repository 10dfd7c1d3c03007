"""A whole session as one document: its ledger, then its timeline."""

import json
import os
from collections.abc import Iterator
from typing import Literal

import msgspec

from sessions.brief.build import brief_of
from sessions.errors import SessionsError
from sessions.ledger.load import load_ledger
from sessions.model.documents import event_document, session_document
from sessions.model.session import Session
from sessions.store.history import History
from sessions.store.rewound import rewound_steps
from sessions.views import html, markdown

Format = Literal["markdown", "json", "html"]
FORMATS: dict[str, Format] = {".md": "markdown", ".json": "json", ".html": "html", ".htm": "html"}


def pieces(history: History, session: Session, form: Format) -> Iterator[str]:
    """The document bit by bit, so that a session of any size fits in memory."""
    ledger = load_ledger(history, session)
    events = history.events(session.number)
    if form == "markdown":
        yield from markdown.document(session, ledger, events, rewound_steps(history, session))
        return
    if form == "html":
        brief = brief_of(history, session)
        rewound = rewound_steps(history, session)
        yield from html.document(session, brief, ledger, events=events, rewound=rewound)
        return
    head = {"session": session_document(session), "ledger": msgspec.to_builtins(ledger)}
    yield json.dumps(head, ensure_ascii=False)[:-1] + ', "events": ['
    for place, event in enumerate(events):
        separator = ", " if place else ""
        yield separator + json.dumps(event_document(event), ensure_ascii=False)
    yield "]}\n"


def save(
    history: History, session: Session, path: str, form: Format | None = None, replace: bool = False
) -> None:
    """Write an export to `path`. Without `form`, the file's name decides the format."""
    form = form or FORMATS.get(os.path.splitext(path)[1].lower(), "markdown")
    try:
        with open(os.path.expanduser(path), "w" if replace else "x", encoding="utf-8") as file:
            file.writelines(pieces(history, session, form))
    except FileExistsError:
        raise SessionsError(
            f"{path} exists already, and was left alone. Choose another name."
        ) from None
