"""List this workspace's checkpoints, newest first, or those of one session.

examples:
  sessions checkpoints
  sessions checkpoints last     with their steps, and your own commits
  sessions checkpoints --prune  apply the age and size limits now
"""

import argparse
import time
from typing import Any

from sessions.checkpoints import catalog, journal, retention
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.cli import arguments, terminal
from sessions.cli.previews import store_here
from sessions.cli.terminal import paint
from sessions.model.text import counted, one_line
from sessions.rewind import apply

_SHOWN = 40


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ref", nargs="?", metavar="REF", help="only this session's")
    parser.add_argument(
        "--prune", action="store_true", help="remove what is past the age and size limits"
    )
    parser.add_argument(
        "--limit",
        type=arguments.positive,
        metavar="N",
        help=f"(default: {_SHOWN}; all with --json)",
    )
    arguments.add_workspace(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.ref:
        store, rows = _of_session(args.ref, args.workspace)
    else:
        store = store_here(args.workspace)
        rows = [_row(checkpoint) for checkpoint in catalog.with_gaps(store)]
    if args.prune:
        return _prune(store, args.json)
    if record := journal.unfinished(store):
        terminal.warn(str(apply.UnfinishedError(record)))
    rows.reverse()
    if args.json:
        terminal.print_json(rows[: args.limit])
    elif not rows:
        print(
            paint(
                f"No checkpoints of {store.root}. "
                "`sessions hooks install` takes them at every step of an agent."
            )
        )
    else:
        limit = args.limit or _SHOWN
        print("\n".join(map(_line, rows[:limit])))
        if len(rows) > limit:
            print(paint(f"… and {len(rows) - limit:,} older; --limit shows more", "dim"))
    return 0


def _of_session(ref: str, workspace: str | None) -> tuple[Store, list[dict[str, Any]]]:
    from sessions.cli.choosing import open_session
    from sessions.rewind import marks
    from sessions.rewind.alignment import Alignment

    alignment = Alignment(*open_session(ref), workspace)
    rows = [_row(mark.checkpoint) | {"step": mark.step} for mark in marks.marks(alignment)]
    for step, commit in marks.user_commits(alignment):
        rows.append(
            {
                "id": commit.id,
                "kind": "commit",
                "time": commit.time,
                "step": step,
                "message": commit.subject,
            }
        )
    return alignment.store, sorted(rows, key=lambda row: row["time"])


def _row(checkpoint: Checkpoint) -> dict[str, Any]:
    fields = ("id", "kind", "time", "session", "call", "message", "head", "branch", "gap")
    return {name: getattr(checkpoint, name) for name in fields}


def _line(row: dict[str, Any]) -> str:
    name = (
        paint(f"{'no snapshot':11}", "bad")
        if row.get("gap")
        else paint(f"{row['id'][:10]:11}", "accent")
    )
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(row["time"]))
    where = f"step {row['step']}" if "step" in row else row["session"][:13]
    return f"{name} {paint(when, 'dim')}  {row['kind']:7} " + paint(
        f"{where}  {one_line(row['message'], 100)}".strip()
    )


def _prune(store: Store, as_json: bool) -> int:
    pruned = retention.prune(store)
    if as_json:
        terminal.print_json(pruned._asdict())
    else:
        print(
            f"Removed {counted(pruned.removed, 'checkpoint')}. "
            f"{pruned.kept:,} kept, in {pruned.size / 2**20:.1f} MB."
        )
    return 0
