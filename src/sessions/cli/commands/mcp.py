"""Serve agents four read-only tools over stdio: search, timeline, ledger and packet.

The server sees only the project that it is started in, unless you widen it.

examples:
  sessions mcp install                  register it with every installed agent
  sessions mcp install --agent codex --all-projects
  sessions mcp uninstall
"""

import argparse
import os

from sessions.cli import arguments, terminal
from sessions.errors import SessionsError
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
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.action:
        return _register(args)
    from sessions.mcp.server import server

    server(None if args.all_projects else project_of(os.getcwd())).run("stdio")
    return 0


def _register(args: argparse.Namespace) -> int:
    from sessions.mcp.install import plan_install, plan_uninstall

    edits = (
        plan_install(args.agent, args.all_projects)
        if args.action == "install"
        else plan_uninstall(args.agent)
    )
    if not edits:
        raise SessionsError(
            "Found no agent to set up. In any MCP client, add a stdio server that runs `sessions mcp`."
        )
    due = [edit for edit in edits.values() if edit.changes]
    if not args.json:
        for agent, edit in edits.items():
            print(terminal.paint(f"{agent}: {edit.path}", "bold"))
            print(terminal.paint(edit.diff() if edit.changes else "Nothing to change."))
    if due and not terminal.confirm("Make these changes?", args.yes):
        return 1
    for edit in due:
        edit.apply()
    if args.json:
        terminal.print_json(
            [
                {"agent": name, "path": edit.path, "changed": edit.changes}
                for name, edit in edits.items()
            ]
        )
    elif due:
        print("Done. It takes effect when each agent next starts.")
    return 0
