"""Six figures for long tasks, with tokens and time: per session, project or agent.

examples:
  sessions audit                       every project
  sessions audit --by agent
  sessions audit --here --by session
  sessions audit last                  one session, with the steps behind each figure
"""

import argparse
import os
from collections.abc import Iterator

from sessions.audit.figures import Figures, total
from sessions.audit.totals import audit, audit_session
from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.listing import fitted
from sessions.cli.progress import Bar
from sessions.cli.terminal import paint
from sessions.ingest.workers import read_all
from sessions.ledger.badges import update_badges
from sessions.model.text import counted, folder_name, one_line
from sessions.projects import project_of
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.views import audit as wording

_LEGEND = "n/m: n of m cases. +k?: k more that the log cannot decide. `sessions audit REF` names the steps."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ref", nargs="?", metavar="REF", help="one session (default: all of them)")
    parser.add_argument(
        "--by",
        choices=("session", "project", "agent"),
        default="project",
        help="(default: project)",
    )
    parser.add_argument("--here", action="store_true", help="only this project's sessions")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.ref:
        history, session = open_session(args.ref)
        by = "session"
        rows = [audit_session(history, session)]
    else:
        history = History()
        by = args.by
        with Bar() as bar:
            read_all(history.database, bar)
            update_badges(history, lambda done, count: bar.stage("Computing ledgers", done, count))
            sessions = history.sessions(project=project_of(os.getcwd()) if args.here else None)
            rows = audit(
                history, sessions, args.by, lambda done, count: bar.stage("Auditing", done, count)
            )
    if args.json:
        terminal.print_json({"by": by, "rows": rows, "total": total("total", rows)})
    elif not rows:
        terminal.warn("No sessions found. `sessions doctor` says where we looked.")
    else:
        print("\n".join(_details(rows[0]) if args.ref else _table(history, rows, by)))
    return 0


def _details(figures: Figures) -> Iterator[str]:
    yield paint(one_line(figures.title), "bold")
    facts = (
        figures.name,
        counted(figures.compactions, "compaction"),
        wording.duration(figures.elapsed_seconds),
    )
    yield paint(" · ".join(facts), "dim") + "\n"
    for label, cell, steps in zip(
        wording.LABELS.values(), wording.cells(figures), wording.traces(figures), strict=True
    ):
        yield f"{label:22}{paint(cell, 'bold')}"
        yield from (
            f"{paint(f'{each.step:7}', 'dim')}  {paint(fitted(each.text, terminal.width() - 9))}"
            for each in steps
        )


def _table(history: History, rows: list[Figures], by: str) -> Iterator[str]:
    names = [
        short_id(history.database, row.name) if by == "session" else folder_name(row.name) or "?"
        for row in rows
    ]
    if len(rows) > 1:
        names = [*names, "total"]
        rows = [*rows, total("total", rows)]
    table = [[by, "sessions", *wording.LABELS]]
    table += (
        [one_line(name, 24), str(row.sessions), *wording.cells(row)]
        for name, row in zip(names, rows, strict=True)
    )
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for number, cells in enumerate(table):
        line = "  ".join(
            cell.ljust(width) for cell, width in zip(cells, widths, strict=True)
        ).rstrip()
        yield paint(line, "" if number else "bold")
    yield "\n" + paint(_LEGEND, "dim")
