"""Wire into the agents: a checkpoint around every step that can change files, a guard that stops a
step that breaks your rules, the open obligations given back after each compaction, and every
session kept in our history.

examples:
  sessions hooks install
  sessions hooks install --gate     also send a false "tests pass" back to the agent, once
  sessions hooks status
  sessions hooks uninstall --agent codex
"""

import argparse

from sessions import settings
from sessions.cli import arguments, config_changes, terminal
from sessions.cli.progress import Bar
from sessions.cli.terminal import paint
from sessions.config_edit.plan import ConfigPlan
from sessions.hooks import installation
from sessions.hooks.status import HookStatus, status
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
        "--gate",
        action=argparse.BooleanOptionalAction,
        help="send a turn with an alarm back to the agent (default: as it is now, else off)",
    )
    config_changes.add_diff(parser)
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    agents = list(dict.fromkeys(args.agent or installation.hookable()))
    plan = ConfigPlan({}, {})
    if args.action == "install":
        plan = installation.plan_install(agents, args.gate)
        config_changes.show(plan, args, installation.summary)
        if plan.due and terminal.confirm("Make these changes?", args.yes):
            installation.install(plan)
    elif args.action == "uninstall":
        plan = installation.plan_uninstall(agents)
        config_changes.show(plan, args, lambda *_: "takes our hooks out of")
        installation.uninstall(plan)
    history = History()
    mistake = settings.fault()
    if args.action != "uninstall" and not mistake:
        with Bar() as bar:
            read_all(history.database, bar)
    reports = [status(history, agent) for agent in agents]
    if args.json:
        terminal.print_json(reports)
    else:
        print("\n".join(map(status_line, reports)) or "No agent that has hooks was found.")
    if mistake:
        terminal.warn(f"{mistake}\nHooks carry on meanwhile, and still heed `exclude` and `guard`.")
    return config_changes.report_faults(plan)


def status_line(report: HookStatus) -> str:
    remarks = "".join(f"\n{'':10}{paint(remark)}" for remark in report.remarks)
    return f"{report.agent:10}{paint(report.summary, report.tone)}{remarks}"
