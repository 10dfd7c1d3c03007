"""Carry on a session in its own agent and folder.

If it was handed on, the agent is told what happened meanwhile.
If the agent has deleted the log, this offers to rebuild it.
Piped, this prints the command instead of running it. What follows `--` goes to the agent.

examples:
  sessions resume last
  sessions resume 01a2d7 -- --model gpt-5.5
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.launching import finish, finish_delivery, heed, in_terminal
from sessions.handoff.resume import ArchivedError, rebuild, resume

TAKES_TRAILING = True


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument(
        "--print",
        "--no-launch",
        action="store_true",
        help="print the command instead of running it",
    )
    arguments.add_workspace(parser)
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref)
    launch = in_terminal() and not (args.print or args.json)
    words = tuple(args.trailing)
    try:
        resumption = resume(history, session, args.workspace, arguments=words, launch=launch)
    except ArchivedError as error:
        terminal.warn(str(error))
        if not terminal.confirm("Build it, from the ledger and the last turns?", args.yes):
            return 1
        delivery = rebuild(history, session, args.workspace, arguments=words, launch=launch)
        return finish_delivery(delivery, session.agent, launch, args.json)
    if not heed(resumption.cautions, launch, args.yes):
        return 1
    for notice in resumption.notices:
        terminal.warn(notice)
    facts = {"id": session.id, "agent": session.agent, "path": session.path}
    return finish(resumption.start, launch, args.json, **facts)
