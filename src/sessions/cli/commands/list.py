"""List sessions, newest first.

examples:
  sessions list --limit 10
  sessions list --here --all --json
"""

import argparse
import os

from sessions.cli import arguments, terminal
from sessions.cli.listing import LAGGING, session_line
from sessions.cli.progress import Bar
from sessions.ingest.workers import read_all
from sessions.model.documents import session_document
from sessions.projects import project_of
from sessions.store.history import History


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="include subagents")
    parser.add_argument("--here", action="store_true", help="only this project's")
    parser.add_argument("--limit", type=arguments.positive, metavar="N", help="at most N")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history = History()
    with Bar() as bar:
        current = read_all(history.database, bar)
    if not current:
        terminal.warn(LAGGING)
    project = project_of(os.getcwd()) if args.here else None
    sessions = history.sessions(project=project, subagents=args.all, limit=args.limit)
    if args.json:
        terminal.print_json([session_document(session) for session in sessions])
        return 0
    for each in sessions:
        remark = "(archived)" if each.archived else ""
        print(
            session_line(
                history.database,
                each.id,
                each.agent,
                each.title,
                each.project,
                each.updated,
                each.relation,
                remark,
            )
        )
    if not sessions:
        terminal.warn(
            "No sessions found. `sessions doctor` says where we looked; `sessions demo` shows a sample."
        )
    return 0
