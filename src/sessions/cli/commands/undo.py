"""Take back the last rewind in this workspace, exactly. Edits made since are kept. Again, it takes back the one before.

examples:
  sessions undo
  sessions undo --dry-run
"""

import argparse

from sessions.cli import previews
from sessions.rewind import build_plan, steps
from sessions.store.history import History


def configure(parser: argparse.ArgumentParser) -> None:
    previews.add_options(parser)


def run(args: argparse.Namespace) -> int:
    plan = build_plan.plan_undo(previews.store_here(args.workspace))
    agreed = previews.agreed(plan, args)
    previews.report(plan, steps.carry_out(History(), agreed) if agreed else None, args)
    return 0
