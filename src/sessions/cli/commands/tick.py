"""Mark todos or criteria as done. `sessions ledger` shows the ids.

examples:
  sessions tick 3fa91c02
  sessions tick 3fa9 77b0 --undo
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.entry_ids import find_entry
from sessions.ledger import amendments
from sessions.model.text import one_line
from sessions.store.history import History


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", metavar="ID", nargs="+", help="an item's id, or the start of it")
    parser.add_argument(
        "--session", metavar="REF", help="the session (default: the latest one that has this id)"
    )
    parser.add_argument("--undo", action="store_true", help="take the tick back")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    found = [find_entry(prefix, args.session) for prefix in args.ids]
    history = History()
    documents = []
    for session, item in found:
        amendments.tick(history, session, item, undo=args.undo)
        documents.append(
            {"id": item.id, "text": item.text, "ticked": not args.undo, "session": session.id}
        )
        if not args.json:
            done = "Unticked" if args.undo else "Ticked"
            print(terminal.paint(f"{done} {item.id}: {one_line(item.text)}"))
    if args.json:
        terminal.print_json(documents)
    return 0
