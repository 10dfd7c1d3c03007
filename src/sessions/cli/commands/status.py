"""Show the running sessions, those that need you first.

A session is asking, limited, idle or working. It is listed while its agent's process is alive.

examples:
  sessions status
  sessions status --line      for a status bar, such as tmux's #(sessions status --line)
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.table import Cell, Column, table
from sessions.model.text import folder_name
from sessions.running.find import Running
from sessions.status.model import SessionStatus
from sessions.status.report import catch_up, statuses
from sessions.store.history import History
from sessions.store.ids import short_id
from sessions.views import status as wording
from sessions.views.listing import agent_tone

_COLUMNS = (
    Column("state"),
    Column("for", right=True),
    Column("id", is_extra=True),
    Column("agent"),
    Column("folder", least=6, is_extra=True),
    Column("session", least=12),
    Column("ctx", right=True),
    Column("detail", least=24),
)


def configure(parser: argparse.ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--line", action="store_true", help="one line of counts; empty if none runs")
    arguments.add_json(form)


def run(args: argparse.Namespace) -> int:
    history = History()
    running = Running()
    catch_up(history, running)
    found = statuses(history, running)
    if args.json:
        terminal.print_json([wording.document(status) for status in found])
    elif args.line:
        print(" · ".join(text for text, _ in wording.tally(found)))
    elif found:
        print("\n".join(table(_COLUMNS, [_row(history, status) for status in found])))
    else:
        print("No session is running.")
    return 0


def _row(history: History, status: SessionStatus) -> list[Cell]:
    return [
        Cell(wording.state_label(status), wording.TONES[status.activity.state]),
        Cell(wording.duration(status), "muted"),
        Cell(short_id(history.database, status.id), "accent"),
        Cell(status.agent, agent_tone(status.agent)),
        Cell(folder_name(status.cwd), "muted"),
        Cell(wording.title(status), "bold"),
        Cell(wording.context(status), "muted"),
        Cell(status.activity.detail, wording.detail_tone(status)),
    ]
