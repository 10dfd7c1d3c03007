"""List sessions, newest first.

examples:
  sessions list --limit 10
  sessions list --here --all --json
"""

import argparse
import os

from sessions import settings
from sessions.cli import arguments, terminal
from sessions.cli.progress import Bar
from sessions.cli.terminal import paint
from sessions.model.documents import session_document
from sessions.model.text import age, one_line
from sessions.projects import project_of
from sessions.store.history import History
from sessions.store.intake import read_sources
from sessions.store.resolve import short_ids
from sessions.store.survey import survey


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="include subagents")
    parser.add_argument("--here", action="store_true", help="only this project's")
    parser.add_argument("--limit", type=arguments.positive, metavar="N", help="at most N")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, config = History(), settings.load()
    with Bar() as bar:
        read_sources(history.database, config, survey(history.database, config), bar)
    project = project_of(os.getcwd()) if args.here else None
    sessions = history.sessions(project=project, subagents=args.all, limit=args.limit)
    if args.json:
        terminal.print_json([session_document(session) for session in sessions])
        return 0
    short = short_ids(session.id for session in sessions)
    for session in sessions:
        print(paint(short[session.id], "accent"), session.agent, age(session.updated), one_line(session.title, 80))
    return 0
