"""Say which session, step and prompt wrote each line, and whether a check passed afterwards.

It works from logged diffs, and from checkpoints for what shell commands changed. A line that
no step is known to have written is left unattributed.

examples:
  sessions blame shop/cart.py
  sessions blame shop/cart.py:14
  sessions blame shop/cart.py:10-30 --json
  sessions blame HEAD                      the sessions behind a commit
"""

import argparse
import os
import sys
from collections.abc import Iterator

from sessions.blame.lines import blame
from sessions.blame.model import Blame
from sessions.cli import arguments, terminal
from sessions.cli.painting import painted
from sessions.cli.progress import Bar
from sessions.search.refresh import refresh
from sessions.store.history import History
from sessions.views import blame as view


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", metavar="FILE[:LINE]|COMMIT", help="LINE may be a range, as 3-9")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history = History()
    with Bar() as bar:
        refresh(history.database, bar.stage, wait=True)
    found = blame(history, args.target, os.getcwd())
    if args.json:
        terminal.print_json(view.document(found))
        return 0
    labels = view.Labels(history)
    if not found.commit:
        for line in _listing(found, labels):
            print(line)
    for told in view.summary(found, labels):
        print(painted(told))
    for remark in found.remarks:
        terminal.warn(remark)
    return 0


def _listing(found: Blame, labels: view.Labels) -> Iterator[str]:
    """Secrets are masked unless the text goes straight to a terminal."""
    names = [labels.of_line(line) for line in found.lines]
    width = max((len(name.text) for name in names), default=0)
    texts = [line.text for line in found.lines] if sys.stdout.isatty() else view.masked_texts(found)
    for line, name, text in zip(found.lines, names, texts, strict=True):
        label = painted(name._replace(text=name.text.ljust(width)))
        yield f"{label} {terminal.paint(f'{line.number:4} │', 'dim')} {terminal.paint(text)}"
