"""Showing planned changes to the agents' configs."""

import argparse
from collections.abc import Callable

from sessions.cli import terminal
from sessions.cli.terminal import paint
from sessions.config_edit.document import ConfigDocument
from sessions.config_edit.plan import ConfigPlan
from sessions.file_edit import FileEdit
from sessions.model.text import from_home


def add_diff(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--diff", action="store_true", help="show every line that changes")


def show(
    plan: ConfigPlan, args: argparse.Namespace, summary: Callable[[str, ConfigDocument], str]
) -> None:
    """A line for each agent. `summary` gives the words before the file's name."""
    if args.json or not plan.due:
        return
    for agent, document in plan.due.items():
        print(paint(f"{agent:10}{summary(agent, document)} {from_home(document.path)}"))
        if args.diff:
            show_diff(document.edit())
    if not args.diff:
        print(paint("Nothing else in these files changes. --diff shows every line.", "dim"))


def show_diff(edit: FileEdit) -> None:
    for line in edit.diff().splitlines():
        print(paint(line, "good" if line.startswith("+") else "bad"))


def report_faults(plan: ConfigPlan) -> int:
    """Returns the exit status."""
    for agent, fault in plan.faults.items():
        terminal.warn(f"{agent}: {fault}")
    return 1 if plan.faults else 0
