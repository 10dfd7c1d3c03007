"""Remove a session, its subagents and its packets from our files for good. It is not read again.

The agent's own log stays where it is.

examples:
  sessions forget 01a2d7
  sessions forget last --yes --checkpoints
  sessions forget --excluded      what was stored of projects that the config now excludes
"""

import argparse

from sessions.checkpoints import catalog, retention
from sessions.checkpoints.store import Store, stored_roots
from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.model.text import counted
from sessions.store.history import History
from sessions.upkeep import forgetting


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument(
        "ref", nargs="?", metavar="REF", help="a session's id, a prefix of it, its log, or `last`"
    )
    which.add_argument(
        "--excluded", action="store_true", help="every session of the excluded projects"
    )
    parser.add_argument("--checkpoints", action="store_true", help="remove its checkpoints too")
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.excluded:
        history = History()
        sessions = forgetting.excluded_sessions(history)
        question = f"Forget {counted(len(sessions), 'session')}?"
    else:
        history, session = open_session(args.ref)
        sessions = [session]
        only_copy = " Its log is gone, so ours is the only copy." * session.archived
        question = f"Forget “{session.title}” ({session.agent}) for good?{only_copy}"
    ids = (
        forgetting.forget(history, sessions, not args.excluded)
        if sessions and terminal.confirm(question, args.yes)
        else []
    )
    held = sum(
        checkpoint.session in ids
        for store in map(Store, stored_roots())
        for checkpoint in catalog.checkpoints(store)
    )
    offer = f"Remove its {counted(held, 'checkpoint')} too? They hold the files as they were."
    removing = held and (args.checkpoints or (not args.yes and terminal.confirm(offer, yes=False)))
    removed = retention.forget_sessions(ids) if removing else 0
    for relative in forgetting.relatives(history, ids):
        terminal.warn(
            f"{relative.id} is a {relative.relation} of it, and may repeat some of it. It was kept."
        )
    if args.json:
        terminal.print_json(
            {"forgotten": ids, "checkpoints_removed": removed, "checkpoints_kept": held - removed}
        )
    else:
        kept = f" {counted(held - removed, 'checkpoint')} will stay until they expire." * (
            held > removed
        )
        print(f"Forgot {counted(len(ids), 'session')}.{kept}")
    return 0
