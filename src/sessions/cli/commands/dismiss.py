"""Strike a wrong obligation, or a pin. `sessions ledger` shows the ids.

examples:
  sessions dismiss 3fa91c02
  sessions dismiss 3fa9 --project     the same words in every session of its project
  sessions dismiss 3fa9 --undo
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.errors import SessionsError
from sessions.ledger import corrections
from sessions.ledger.load import load_ledger
from sessions.model.ledger import Obligation
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.store.history import History


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an obligation's id, or the start of it")
    parser.add_argument(
        "--session", metavar="REF", help="the session (default: the latest one that has this id)"
    )
    parser.add_argument(
        "--project", action="store_true", help="in every session of that session's project"
    )
    parser.add_argument("--undo", action="store_true", help="bring it back")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.session is None and (pinned := corrections.project_pin(history := History(), args.id)):
        project, obligation = pinned
        scope: Session | str = project
    else:
        history, session, obligation = _find(args.id, args.session)
        scope = session.project if args.project and not args.undo else session
    if args.undo:
        corrections.reinstate(history, scope, obligation)
    else:
        corrections.dismiss(history, scope, obligation)
    kind, name = ("project", scope) if isinstance(scope, str) else ("session", scope.id)
    if args.json:
        terminal.print_json(
            {"id": obligation.id, "text": obligation.text, "dismissed": not args.undo, kind: name}
        )
    else:
        done = "Brought back" if args.undo else "Dismissed"
        print(
            terminal.paint(f"{done} {obligation.id} in {kind} {name}: {one_line(obligation.text)}")
        )
    return 0


def _find(prefix: str, ref: str | None) -> tuple[History, Session, Obligation]:
    """In the session meant. A whole id is unambiguous, so it is looked for in the others too."""
    whole = ref is None and len(prefix) == corrections.ID_CHARS
    try:
        history, meant = open_session(ref)
        candidates = [meant]
    except SessionsError:
        if not whole:
            raise
        history = History()
        candidates = []
    for session in candidates + (history.sessions(subagents=True) if whole else []):
        if obligation := corrections.find_obligation(load_ledger(history, session), prefix):
            return history, session, obligation
    raise SessionsError(
        f"No obligation has the id {prefix}. `sessions ledger --all` lists a session's ids."
    )
