"""Compare two checkpoints, or one with the present files, or show what a step really changed.

Secrets are masked unless the output goes straight to a terminal.

examples:
  sessions diff                       the newest checkpoint with now
  sessions diff 3fa9 77c1 -- src
  sessions diff --step 14 [REF]       shell changes too
"""

import argparse

from sessions.checkpoints import catalog, diffs
from sessions.checkpoints.diffs import Changed
from sessions.checkpoints.store import Store
from sessions.cli import arguments, terminal
from sessions.cli.previews import diff_lines, paths_in, shown, store_here
from sessions.cli.terminal import paint
from sessions.errors import SessionsError
from sessions.rewind.build_plan import Scope

TAKES_TRAILING = True


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "old", nargs="?", metavar="CHECKPOINT", help="an id or a prefix; with --step, a session"
    )
    parser.add_argument("new", nargs="?", metavar="CHECKPOINT", help="(default: now)")
    parser.add_argument(
        "--step",
        type=arguments.positive,
        metavar="STEP",
        help="what this step of a session changed",
    )
    parser.add_argument("--names", action="store_true", help="only the paths")
    arguments.add_workspace(parser)
    arguments.add_json(parser)
    parser.set_defaults(refuse=parser.error)


def run(args: argparse.Namespace) -> int:
    if args.step and args.new:
        args.refuse("--step takes one session, and no checkpoints")
    store, changes = _of_step(args) if args.step else _between(args)
    scope = Scope(paths_in(store, args.trailing))
    changes = [change for change in changes if scope.covers(change.path)]
    if args.json:
        texts = ("" if args.names else diffs.hunks(store, *change) for change in changes)
        rows = zip(changes, texts, strict=True)
        terminal.print_json(
            [{"path": change.path, "action": change.action, "diff": text} for change, text in rows]
        )
        return 0
    for change in changes:
        print(paint(f"{change.action} {shown(change.path)}", "bold"))
        if not args.names:
            for line in diff_lines(store, *change):
                print(line)
    if not changes:
        terminal.warn("No difference.")
    return 0


def _between(args: argparse.Namespace) -> tuple[Store, list[Changed]]:
    store = catalog.holder(store_here(args.workspace), args.old or "")
    listed = catalog.checkpoints(store)
    if not listed:
        raise SessionsError(
            f"There are no checkpoints of {store.root}. `sessions checkpoint` takes one."
        )
    old = catalog.find(store, args.old) if args.old else listed[-1]
    return store, diffs.compare(store, old, catalog.find(store, args.new) if args.new else None)


def _of_step(args: argparse.Namespace) -> tuple[Store, list[Changed]]:
    from sessions.cli.choosing import open_session
    from sessions.rewind.alignment import Alignment
    from sessions.rewind.marks import step_diff

    alignment = Alignment(*open_session(args.old), args.workspace)
    changes, grade, store = step_diff(alignment, args.step)
    if grade != "exact":
        terminal.warn(f"No hook took checkpoints around step {args.step}, so this is {grade}.")
    return store, changes
