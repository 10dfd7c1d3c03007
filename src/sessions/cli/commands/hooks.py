"""Wire into the agents: a checkpoint around every step that can change files, the open obligations given back
after each compaction, and every session kept in our history.

examples:
  sessions hooks install
  sessions hooks install --gate     also send a false "tests pass" back to the agent, once
  sessions hooks status
  sessions hooks uninstall --agent codex
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.progress import Bar
from sessions.cli.terminal import paint
from sessions.hooks import installation
from sessions.hooks.installation import ConfigChange
from sessions.ingest.workers import read_all
from sessions.store.history import History


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action", choices=("install", "uninstall", "status"), nargs="?", default="status"
    )
    parser.add_argument(
        "--agent",
        action="append",
        metavar="AGENT",
        help="only this agent (default: all that are here)",
    )
    parser.add_argument(
        "--gate", action="store_true", help="send a stale or contradicted claim back to the agent"
    )
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    agents = args.agent or installation.hookable()
    if args.action == "install":
        _change(installation.plan_install(agents, args.gate), args.yes, quiet=args.json)
    elif args.action == "uninstall":
        _change(installation.plan_uninstall(agents), yes=True, quiet=args.json)
    history = History()
    if args.action != "uninstall":
        with Bar() as bar:
            read_all(history.database, bar)
    reports = [installation.status(history, agent) for agent in agents]
    if args.json:
        terminal.print_json(reports)
    else:
        print("\n".join(map(status_line, reports)) or "No agent that has hooks was found.")
    passed_over = (
        [] if args.action == "status" else list(filter(None, map(installation.unreadable, agents)))
    )
    for fault in passed_over:
        terminal.warn(fault)
    return int(bool(passed_over))


def status_line(report: installation.HookStatus) -> str:
    remark = f"\n{'':10}{paint(report.remark)}" if report.remark else ""
    return f"{report.agent:10}{paint(report.summary, report.tone)}{remark}"


def _change(changes: list[ConfigChange], yes: bool, quiet: bool) -> None:
    due = [change for change in changes if change.edit.changes]
    for change in () if quiet else due:
        print(paint(change.edit.path, "bold"))
        print(
            "\n".join(
                paint(line, "good" if line[:1] == "+" else "bad")
                for line in change.edit.diff().splitlines()
            )
        )
    if due and terminal.confirm("Make these changes?", yes):
        for change in due:
            change.apply()
