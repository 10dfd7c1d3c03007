"""Take back the last rewind in this workspace, exactly. Edits made since are kept.

Run again, it takes back the one before.

examples:
  sessions undo
  sessions undo --dry-run
"""

import argparse

from sessions.cli import previews
from sessions.rewind.carry_out import carry_out
from sessions.rewind.undo import plan_undo
from sessions.store.history import History


def configure(parser: argparse.ArgumentParser) -> None:
    previews.add_options(parser)


def run(args: argparse.Namespace) -> int:
    history = History()
    plan = plan_undo(history, previews.store_here(args.workspace))
    agreed = previews.agreed(plan, args)
    previews.report(plan, carry_out(history, agreed) if agreed else None, args)
    return 0
