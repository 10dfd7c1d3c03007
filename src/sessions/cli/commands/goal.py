"""Print a session's goal, or set it. Yours holds until the session's next request.

examples:
  sessions goal
  sessions goal "Move the importer to the new schema"
  sessions goal --undo                the goal that the log gives
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.ledger import amendments
from sessions.ledger.load import load_ledger


def configure(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("text", metavar="TEXT", nargs="?", help="what the work is for")
    choice.add_argument("--undo", action="store_true", help="take back the goal that you set")
    parser.add_argument("--session", metavar="REF", help="the session (default: the latest here)")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.session)
    if args.text or args.undo:
        amendments.set_goal(history, session, args.text or "")
    goal = load_ledger(history, session).goal
    if args.json:
        terminal.print_json({"session": session.id, "goal": goal.text if goal else None})
    else:
        print(terminal.paint(goal.text) if goal else "This session has no goal.")
    return 0
