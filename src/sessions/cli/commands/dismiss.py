"""Strike findings, wrong obligations or pins. `sessions ledger` shows the ids.

examples:
  sessions dismiss 3fa91c02
  sessions dismiss 3fa9 77b0 c41e     several at once
  sessions dismiss --kind loop        every finding of one kind
  sessions dismiss 3fa9 --project     the same words in every session of its project
  sessions dismiss 3fa9 --undo
"""

import argparse
from typing import NamedTuple, get_args

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.entry_ids import find_entry
from sessions.errors import SessionsError
from sessions.ledger import corrections
from sessions.ledger.load import load_ledger
from sessions.model.ledger import Finding, FindingKind, Obligation
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.store.history import History


class _Target(NamedTuple):
    scope: Session | str  # A session, or a project's folder.
    entry: Obligation | Finding


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids", metavar="ID", nargs="*", help="a finding's or obligation's id, or the start of it"
    )
    parser.add_argument(
        "--kind",
        choices=[*get_args(FindingKind), "all"],
        metavar="KIND",
        help="every finding of this kind in the session, or `all`",
    )
    parser.add_argument(
        "--session", metavar="REF", help="the session (default: the latest one that has this id)"
    )
    parser.add_argument(
        "--project", action="store_true", help="in every session of that session's project"
    )
    parser.add_argument("--undo", action="store_true", help="bring it back")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if not args.ids and not args.kind:
        raise SessionsError("Say what to dismiss: an id from `sessions ledger`, or --kind KIND.")
    targets = [_by_id(prefix, args) for prefix in args.ids]
    if args.kind:
        targets += _by_kind(args)
    history = History()
    for scope, entry in targets:
        if args.undo:
            corrections.reinstate(history, scope, entry)
        else:
            corrections.dismiss(history, scope, entry)
    if args.json:
        documents = [_document(target, dismissed=not args.undo) for target in targets]
        terminal.print_json(documents[0] if len(args.ids) == 1 and not args.kind else documents)
        return 0
    done = "Brought back" if args.undo else "Dismissed"
    for target in targets:
        kind, name = _scope_of(target)
        text = one_line(target.entry.text)
        print(terminal.paint(f"{done} {target.entry.id} in {kind} {name}: {text}"))
    return 0


def _by_id(prefix: str, args: argparse.Namespace) -> _Target:
    if args.session is None and (pinned := corrections.project_pin(History(), prefix)):
        return _Target(*pinned)
    session, entry = find_entry(prefix, args.session)
    if args.project and isinstance(entry, Finding):
        raise SessionsError(
            f"{entry.id} is a finding, which belongs to one session. Omit --project."
        )
    return _Target(session.project if args.project and not args.undo else session, entry)


def _by_kind(args: argparse.Namespace) -> list[_Target]:
    history, session = open_session(args.session)
    ledger = load_ledger(history, session)
    findings = ledger.dismissed if args.undo else ledger.findings
    chosen = [finding for finding in findings if args.kind in ("all", finding.kind)]
    if not chosen:
        raise SessionsError(f"Session {session.id} has no such finding.")
    return [_Target(session, finding) for finding in chosen]


def _scope_of(target: _Target) -> tuple[str, str]:
    scope = target.scope
    return ("project", scope) if isinstance(scope, str) else ("session", scope.id)


def _document(target: _Target, *, dismissed: bool) -> dict[str, object]:
    kind, name = _scope_of(target)
    return {"id": target.entry.id, "text": target.entry.text, "dismissed": dismissed, kind: name}
