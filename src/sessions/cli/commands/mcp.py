"""Serve agents four read-only tools over stdio: search, timeline, ledger and packet.

The server sees only the project that it is started in, unless you widen it.

examples:
  sessions mcp install                  register it with every installed agent
  sessions mcp install --agent codex --all-projects
  sessions mcp uninstall
"""

import argparse
import os

from sessions.cli import arguments, config_changes, terminal
from sessions.errors import SessionsError
from sessions.program import shield_children
from sessions.projects import project_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "action", nargs="?", choices=("install", "uninstall"), help="left out, the server runs"
    )
    parser.add_argument(
        "--all-projects", action="store_true", help="let agents see the sessions of every project"
    )
    parser.add_argument(
        "--agent", action="append", default=[], metavar="NAME", help="only this agent; repeatable"
    )
    config_changes.add_diff(parser)
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.action:
        return _register(args)
    from sessions.mcp.server import server

    shield_children()
    server(None if args.all_projects else project_of(os.getcwd())).run("stdio")
    return 0


def _register(args: argparse.Namespace) -> int:
    from sessions.mcp.install import plan_install, plan_uninstall

    if args.action == "install":
        plan = plan_install(args.agent, args.all_projects)
        summary = "adds our MCP server to"
    else:
        plan = plan_uninstall(args.agent)
        summary = "takes our MCP server out of"
    if not (plan.documents or plan.faults):
        raise SessionsError(
            "Found no agent to set up. "
            "In any MCP client, add a stdio server that runs `sessions mcp`."
        )
    config_changes.show(plan, args, lambda *_: summary)
    if plan.due and not terminal.confirm("Make these changes?", args.yes):
        return 1
    done = plan.apply()
    if args.json:
        terminal.print_json(
            [
                {"agent": agent, "path": document.path, "changed": agent in done}
                for agent, document in plan.documents.items()
            ]
        )
    elif done:
        print("Done. It takes effect when each agent next starts.")
    elif not plan.faults:
        print("Nothing to change.")
    return config_changes.report_faults(plan)
