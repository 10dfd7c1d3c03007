"""Add an obligation to a session, to every session of this project, or everywhere.

With hooks, a step that surely breaks a pin is denied, and each new session is told the pins of
its project. `sessions rules` lists and removes them.

examples:
  sessions pin "Never edit migrations/" --project
  sessions pin "Never force-push" --everywhere
  sessions pin "The suite passes" --check "pytest -q"
  sessions pin "19 test files" --files "tests/test_*.py" --count 19 --session 01a2d7
"""

import argparse
import os

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.ledger.corrections import EVERYWHERE, pin
from sessions.model.session import Session
from sessions.projects import project_of
from sessions.store.history import History


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "text", nargs="?", metavar="TEXT", help="what is owed; optional with --check or --files"
    )
    spec = parser.add_mutually_exclusive_group()
    spec.add_argument("--check", default="", metavar="CMD", help="a command that must pass")
    spec.add_argument(
        "--files", default="", metavar="GLOB", help="files that must exist and not be empty"
    )
    parser.add_argument(
        "--count", type=arguments.positive, metavar="N", help="how many files must match"
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument(
        "--session", metavar="REF", help="the session (default: the calling agent's, else `last`)"
    )
    scope.add_argument(
        "--project", action="store_true", help="every session of the project in this folder"
    )
    scope.add_argument("--everywhere", action="store_true", help="every session of every project")
    arguments.add_json(parser)


def parse(
    parser: argparse.ArgumentParser, words: list[str], args: argparse.Namespace
) -> argparse.Namespace:
    args = parser.parse_args(words, args)
    if args.count and not args.files:
        parser.error("--count needs --files")
    if args.text is None and not (args.check or args.files):
        parser.error("give TEXT, --check or --files")
    return args


def run(args: argparse.Namespace) -> int:
    scope: Session | str
    if args.project or args.everywhere:
        history = History()
        scope = EVERYWHERE if args.everywhere else project_of(os.getcwd())
    else:
        history, scope = open_session(args.session)
    text = args.text if args.text is not None else _described(args)
    pin_id = pin(history, scope, text, check=args.check, files=args.files, count=args.count)
    where = {"project": scope} if isinstance(scope, str) else {"session": scope.id}
    if args.json:
        terminal.print_json({"id": pin_id, "text": text, **where})
    elif args.everywhere:
        print(terminal.paint(f"Pinned {pin_id} everywhere: {text}"))
    else:
        [(kind, name)] = where.items()
        print(terminal.paint(f"Pinned {pin_id} to {kind} {name}: {text}"))
    return 0


def _described(args: argparse.Namespace) -> str:
    if args.check:
        return f"`{args.check}` passes"
    return f"{args.count} files match {args.files}" if args.count else f"{args.files} exists"
