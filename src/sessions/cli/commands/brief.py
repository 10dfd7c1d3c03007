"""Say on one screen what a session did, where it stands, and whether to trust it.

With --branch, say so for every session of a branch, as Markdown for a pull request.

examples:
  sessions brief
  sessions brief 01a2d7
  sessions brief --branch | gh pr comment --body-file -
  sessions brief 01a2d7 --branch      the branch that this session worked on
"""

import argparse
import os
import shutil
import sys

from sessions.brief.branch import branch_brief
from sessions.brief.build import brief_of
from sessions.brief.model import Brief
from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.painting import STYLES
from sessions.errors import SessionsError
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.projects import top_of
from sessions.repository import Repository
from sessions.store.history import History
from sessions.views import brief as rows
from sessions.views.branch_brief import markdown
from sessions.views.steps import about

_LEAST_LINES = 20
_PIPED_LINES = 36
_OTHER_LINES = 4  # The title, the facts, a blank line and the shell's prompt.
_WIDEST = 140


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument(
        "--branch", action="store_true", help="every session of the branch, as Markdown"
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref, alone=not args.branch)
    if args.branch:
        brief = branch_brief(history, session.project, _branch(history, session, args.ref))
    else:
        brief = brief_of(history, session)
    if args.json:
        terminal.print_json(brief)
    elif args.branch:
        print(terminal.paint(markdown(brief)))
    else:
        _print(session, brief)
    return 0


def _branch(history: History, session: Session, ref: str | None) -> str:
    """The one that is checked out here, unless a session was named."""
    branch = "" if ref else Repository(top_of(os.getcwd())).head().branch
    branch = branch or brief_of(history, session).branch
    if not branch:
        raise SessionsError("No branch is known here. Check one out, or leave out --branch.")
    return branch


def _print(session: Session, brief: Brief) -> None:
    width = min(terminal.width(), _WIDEST)
    height = _PIPED_LINES
    if sys.stdout.isatty():
        height = max(shutil.get_terminal_size().lines - _OTHER_LINES, _LEAST_LINES)
    print(terminal.paint(one_line(session.title, width), "bold"))
    print(terminal.paint(one_line(about(session), width), "dim"), end="\n\n")
    for line in rows.lines(brief, width, height):
        print("".join(terminal.paint(text, STYLES[tone or ""]) for text, tone in line.spans))
