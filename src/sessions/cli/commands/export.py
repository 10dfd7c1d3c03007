"""Write a session's ledger and timeline as one document. Secrets are masked, as everywhere.

examples:
  sessions export last > session.md
  sessions export 01a2d7 -o session.html     one page, fit to attach to a pull request
  sessions export --json
"""

import argparse
import sys

from sessions.cli import arguments
from sessions.cli.choosing import open_session
from sessions.views import export


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--format",
        choices=("markdown", "md", "json", "html"),
        help="(default: by the file's name, else markdown)",
    )
    for name in ("json", "html"):
        form.add_argument(
            f"--{name}",
            action="store_const",
            const=name,
            dest="format",
            help=f"the same as --format {name}",
        )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write this file (default: standard output)"
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref, alone=True)
    form = export.FORMATS.get(f".{args.format}", args.format)
    if args.output:
        export.save(history, session, args.output, form, replace=args.force)
    else:
        sys.stdout.writelines(export.pieces(history, session, form or "markdown"))
    return 0
