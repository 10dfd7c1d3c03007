"""Print what a session owes, what it proved and claimed, and what each compaction dropped.

examples:
  sessions ledger
  sessions ledger 01a2d7 --at 14      as it stood after step 14
  sessions ledger --all               with what is over, and every rule from a file
"""

import argparse

import msgspec

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.ledger_view import ledger_lines
from sessions.ledger.load import load_ledger
from sessions.model.documents import session_document


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument(
        "--at", type=arguments.positive, metavar="STEP", help="as it stood after this step"
    )
    parser.add_argument(
        "--all", action="store_true", help="every entry, and each compaction's summary"
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref, alone=True)
    if args.at and args.at > session.steps:
        raise session.no_such_step(args.at)
    ledger = load_ledger(history, session, args.at)
    if args.json:
        terminal.print_json({"session": session_document(session), **msgspec.to_builtins(ledger)})
    else:
        print("\n".join(ledger_lines(session, ledger, everything=args.all)))
    return 0
