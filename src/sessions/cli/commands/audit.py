"""Six figures for long tasks, with tokens, cost and time: per session, project, agent or model.

examples:
  sessions audit                       every project
  sessions audit --by model --since 1m
  sessions audit --here --by session
  sessions audit last                  one session, with the steps behind each figure
"""

import argparse
import os
from collections.abc import Iterator

from sessions.audit.figures import Figures, total
from sessions.audit.totals import GROUPINGS, audit, audit_session, chosen_sessions
from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.listing import fitted
from sessions.cli.progress import Bar
from sessions.cli.table import Cell, Column, table
from sessions.cli.terminal import paint
from sessions.ingest.workers import read_all
from sessions.ledger.badges import update_badges
from sessions.model.text import counted, folder_name, one_line
from sessions.projects import project_of
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.views import audit as wording

_LEGEND = """\
n/m: n of m cases. +k?: k more that the log cannot decide. `sessions audit REF` names the steps.
The cost is an estimate at list prices; a + means that some models have no price."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ref", nargs="?", metavar="REF", help="one session (default: all of them)")
    parser.add_argument("--by", choices=GROUPINGS, default="project", help="(default: project)")
    arguments.add_since(parser, "only the sessions that were active since")
    parser.add_argument("--here", action="store_true", help="only this project's sessions")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.ref:
        history, session = open_session(args.ref, alone=True)
        by = "session"
        rows = [audit_session(history, session)]
    else:
        history = History()
        by = args.by
        with Bar() as bar:
            read_all(history.database, bar)
            update_badges(history, lambda done, count: bar.stage("Computing ledgers", done, count))
            project = project_of(os.getcwd()) if args.here else None
            sessions = chosen_sessions(history, project, args.since)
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
        for trace in steps:
            text = fitted(trace.text, terminal.width() - 9)
            yield f"{paint(f'{trace.step:7}', 'dim')}  {paint(text)}"


def _table(history: History, rows: list[Figures], by: str) -> Iterator[str]:
    lines = [_row(_name(history, row, by), row) for row in rows]
    if len(rows) > 1:
        lines.append(_row("total", total("total", rows), "bold"))
    figures = (Column(label, right=True) for label in ("sessions", *wording.LABELS))
    yield from table([Column(by, least=16), *figures], lines)
    yield "\n" + paint(_LEGEND, "dim")


def _name(history: History, row: Figures, by: str) -> str:
    if by == "session":
        return short_id(history.database, row.name)
    return one_line(folder_name(row.name) if by == "project" else row.name, 32) or "?"


def _row(name: str, figures: Figures, tone: str = "plain") -> list[Cell]:
    return [Cell(text, tone) for text in (name, str(figures.sessions), *wording.cells(figures))]
