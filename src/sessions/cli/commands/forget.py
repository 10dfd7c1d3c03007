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
from sessions.store import tombstones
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
    history, ids = _forget(args)
    held = sum(
        checkpoint.session in ids
        for store in map(Store, stored_roots())
        for checkpoint in catalog.checkpoints(store)
    )
    removed = 0
    if args.checkpoints or (held and not args.yes and _wants_checkpoints_removed(held)):
        removed = retention.forget_sessions(ids)
    kept = held - removed
    for relative in forgetting.relatives(history, ids):
        terminal.warn(
            f"{relative.id} is a {relative.relation} of it, and may repeat some of it. It was kept."
        )
    if args.json:
        terminal.print_json(
            {"forgotten": ids, "checkpoints_removed": removed, "checkpoints_kept": kept}
        )
        return 0
    print(f"Forgot {counted(len(ids), 'session')}.")
    if kept:
        print(f"{counted(kept, 'checkpoint')} will stay until they expire.")
    if kept and not removed and not args.excluded:
        print(f"`sessions forget {ids[0]} --checkpoints` removes them.")
    return 0


def _forget(args: argparse.Namespace) -> tuple[History, list[str]]:
    """Ask, and forget. A session that was forgotten earlier may still have checkpoints."""
    history = History()
    if args.excluded:
        sessions = forgetting.excluded_sessions(history)
        question = f"Forget {counted(len(sessions), 'session')}?"
    elif args.checkpoints and tombstones.is_forgotten(history.database, args.ref):
        return history, [args.ref]
    else:
        history, session = open_session(args.ref)
        sessions = [session]
        question = f"Forget “{session.title}” ({session.agent}) for good?"
        if session.archived:
            question += " Its log is gone, so ours is the only copy."
    if not sessions or not terminal.confirm(question, args.yes):
        return history, []
    return history, forgetting.forget(history, sessions, for_good=not args.excluded)


def _wants_checkpoints_removed(count: int) -> bool:
    offer = (
        f"Remove its {counted(count, 'checkpoint')} too? They hold the files as they were,"
        " and its rewinds cannot be undone without them."
    )
    return terminal.confirm(offer, yes=False)
