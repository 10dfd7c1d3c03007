"""Tokens and their list price, by day, project, model, agent or session.

Each model call counts once, across forks, copies and subagents.

examples:
  sessions usage --since 1w
  sessions usage --by project --since 2026-12-01
  sessions usage --here --by session
"""

import argparse
import os

from sessions.cli import arguments, terminal
from sessions.cli.listing import LAGGING
from sessions.cli.progress import Bar
from sessions.cli.table import Cell, Column, table
from sessions.costs.model import GROUPINGS, Cost, Grouping, summed
from sessions.costs.report import charges, grouped
from sessions.ingest.workers import read_all
from sessions.projects import project_of
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.views import usage as wording

_BAR_CELLS = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--by", choices=GROUPINGS, default="day", help="(default: day)")
    arguments.add_since(parser, "only the calls made since")
    parser.add_argument(
        "--until", type=arguments.period_end, metavar="WHEN", help="and up to the end of WHEN"
    )
    parser.add_argument("--here", action="store_true", help="only this project's sessions")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history = History()
    with Bar() as bar:
        is_current = read_all(history.database, bar)
    if not is_current:
        terminal.warn(LAGGING)
    project = project_of(os.getcwd()) if args.here else None
    found = charges(history, since=args.since, until=args.until, project=project)
    rows = grouped(found, args.by)
    if args.json:
        terminal.print_json(rows)
    elif rows:
        _print_table(history, rows, args.by)
    else:
        terminal.warn("No model calls were found. `sessions doctor` says where we looked.")
    return 0


def _print_table(history: History, rows: list[Cost], by: Grouping) -> None:
    total = summed("total", rows)
    dearest = max(row.dollars or 0 for row in rows) or 1
    lines = []
    for row in rows:
        short = short_id(history.database, row.key) if by == "session" else ""
        bar = wording.bar((row.dollars or 0) / dearest, _BAR_CELLS)
        figures = map(Cell, wording.cells(row))
        lines.append(
            [Cell(short, "accent"), Cell(wording.label(row, by)), *figures, Cell(bar, "accent")]
        )
    sums = (Cell(text, "bold") for text in wording.cells(total))
    lines.append([Cell(""), Cell("total", "bold"), *sums, Cell("")])
    columns = [
        Column("id"),
        Column(by, least=10, keeps_end=by == "project"),
        *(Column(head, right=True) for head in wording.HEADS),
        Column("", is_extra=True),
    ]
    print("\n".join(table(columns, lines)))
    print()
    for note in wording.footnotes(total):
        print(terminal.paint(note, "dim"))
