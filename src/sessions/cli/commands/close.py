"""Close a session: its open items and findings end, and it no longer shows as unfinished.

Its rules stay in force, and whatever it does afterwards counts again.

examples:
  sessions close
  sessions close 01a2d7 --undo
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.ledger import amendments
from sessions.model.text import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument("--undo", action="store_true", help="open it again")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref)
    amendments.close(history, session, undo=args.undo)
    if args.json:
        terminal.print_json({"session": session.id, "closed": not args.undo})
    else:
        done = "Opened again" if args.undo else "Closed"
        print(terminal.paint(f"{done}: {one_line(session.title)}"))
    return 0
