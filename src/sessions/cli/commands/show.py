"""Print a session's timeline.

examples:
  sessions show last
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.model.documents import event_document, session_document
from sessions.model.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref)
    events = history.events(session.number)
    if args.json:
        terminal.print_json({"session": session_document(session), "events": list(map(event_document, events))})
        return 0
    for event in events:
        print(event.step, event.kind, event.status, one_line(event.text, 100))
    return 0
