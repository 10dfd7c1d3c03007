"""Save the workspace's files. Size limits never remove a checkpoint that you took yourself.

examples:
  sessions checkpoint -m "before the refactor"
  sessions checkpoint -- model.bin build/     these too, though large or ignored
"""

import argparse
import os

from sessions.checkpoints import snapshot
from sessions.checkpoints.model import IGNORED, Wanted
from sessions.cli import arguments, terminal
from sessions.cli.previews import paths_in, shown, store_here
from sessions.errors import SessionsError
from sessions.model.text import counted
from sessions.repository import Repository

TAKES_TRAILING = True
_NAMED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-m", "--message", default="", metavar="TEXT", help="a note to know it by")
    arguments.add_workspace(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    store = store_here(args.workspace)
    if not os.path.isdir(args.workspace or store.root):
        raise SessionsError(f"{args.workspace} is not a folder.")
    paths = paths_in(store, args.trailing)
    folders = [f"{path}/" for path in paths if os.path.isdir(store.in_workspace(path))]
    checkpoint, state = snapshot.take(
        store, "manual", Wanted(paths, folders, any_size=True), message=args.message
    )
    if fault := Repository(store.root).fault():
        raise SessionsError(
            f"{fault}\nCheckpoint {checkpoint.id} was taken, but may lack tracked files that an "
            "ignore rule covers."
        )
    unsaved = state.manifest.unknown
    if args.json:
        terminal.print_json({"id": checkpoint.id, "root": store.root, "not_saved": unsaved})
        return 0
    print(terminal.paint(f"Checkpoint {checkpoint.id} of {store.root}"))
    notable = [f"{shown(path)} ({reason})" for path, reason in unsaved.items() if reason != IGNORED]
    if notable:
        more = f" and {counted(len(notable) - _NAMED, 'other')}" if len(notable) > _NAMED else ""
        terminal.warn(
            f"Not saved: {', '.join(notable[:_NAMED])}{more}. "
            "Name a large file after -- to save it anyway."
        )
    return 0
