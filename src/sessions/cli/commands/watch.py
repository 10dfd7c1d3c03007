"""Take a checkpoint whenever a live log shows a step, until Ctrl-C. For agents that have no hooks.

The agent does not wait for these checkpoints, so a rewind by them is graded approximate.

examples:
  sessions watch          this workspace
  sessions watch --all    wherever a session is live
"""

import argparse
import sys
import time
from contextlib import suppress

from sessions.checkpoints.from_logs import Watcher
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.cli import arguments, terminal
from sessions.cli.previews import store_here


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every workspace with a live session")
    arguments.add_workspace(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    def report(store: Store, checkpoint: Checkpoint) -> None:
        if checkpoint.gap:
            terminal.warn(f"No checkpoint of {store.root}: {checkpoint.message}")
        elif args.json:
            terminal.print_json(
                {"id": checkpoint.id, "root": store.root, "session": checkpoint.session}
            )
        else:
            print(
                terminal.paint(
                    f"{time.strftime('%H:%M:%S')}  {checkpoint.id}  "
                    f"{store.root}  {checkpoint.session}"
                )
            )
        sys.stdout.flush()

    root = None if args.all else store_here(args.workspace).root
    watcher = Watcher(root, report)
    told = ""
    terminal.warn(f"Watching {root or 'every live session'}. Ctrl-C stops.")
    watcher.start()
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(1)
            if watcher.trouble not in ("", told):
                terminal.warn(told := watcher.trouble)
    watcher.stop()
    return 0
