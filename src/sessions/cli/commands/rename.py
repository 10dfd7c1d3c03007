"""Give a session a title of your own. The agent's log is not changed.

examples:
  sessions rename last "Discount codes"
  sessions rename 01a2d7 ""               back to the agent's title
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.model.documents import session_document
from sessions.store.writer import rename


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ref", metavar="REF", help="a session's id, a prefix of it, its log, or `last`"
    )
    parser.add_argument("title", metavar="TITLE")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref)
    rename(history, session, args.title)
    session = history.session(session.number) or session
    if args.json:
        terminal.print_json(session_document(session))
    else:
        print(terminal.paint(f"{session.id} is now called: {session.title}"))
    return 0
