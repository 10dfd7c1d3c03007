"""Try again from before a step, in a new git worktree and branch. The original is untouched.

The agent starts there with the conversation up to that point, and a note on what went wrong
afterwards. This is the one command that writes to your repository. What follows `--` goes to
the agent.

examples:
  sessions fork --before 20
  sessions fork 01a2d7 --before 20 --to codex --note 'Do not touch the schema.'
  sessions fork --before 20 --no-launch --path ../second-try --branch second-try
"""

import argparse
import sys

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.launching import finish, in_terminal
from sessions.fork.make import make_fork
from sessions.fork.plan import plan_fork, require_installed
from sessions.indexers import registry
from sessions.model.text import printable
from sessions.rewind.alignment import Alignment
from sessions.views import fork as view

TAKES_TRAILING = True


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument(
        "--before",
        type=arguments.positive,
        required=True,
        metavar="STEP",
        help="the first step that the fork does not have",
    )
    parser.add_argument(
        "--to",
        choices=registry.names(),
        default="",
        metavar="AGENT",
        help="such as codex, claude or kimi (default: the session's own)",
    )
    parser.add_argument("--path", metavar="FOLDER", help="(default: beside the project)")
    parser.add_argument("--branch", metavar="NAME", help="(default: fork-SESSION-STEP)")
    parser.add_argument("--note", default="", metavar="TEXT", help="your own words for the agent")
    parser.add_argument(
        "--no-launch", action="store_true", help="make the fork, and print the command to run"
    )
    parser.add_argument(
        "-n", "--dry-run", action="store_true", help="say what would be added, and add nothing"
    )
    # It asks nothing, but scripts pass this to every command that changes files.
    parser.add_argument("-y", "--yes", action="store_true", help=argparse.SUPPRESS)
    arguments.add_workspace(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref, sole=True)
    alignment = Alignment(history, session, args.workspace)
    plan = plan_fork(alignment, args.before, agent=args.to, path=args.path, branch=args.branch)
    launch = in_terminal() and not (args.no_launch or args.json or args.dry_run)
    if launch:
        require_installed(plan.agent)
    for line in view.additions(plan):
        print(printable(line.text), file=sys.stderr if args.json else sys.stdout, flush=True)
    facts = {
        "worktree": plan.worktree,
        "branch": plan.branch,
        "agent": plan.agent,
        "remove": plan.removal,
        "left_out": plan.left_out,
    }
    if args.dry_run:
        terminal.warn("Nothing was added.")
        if args.json:
            terminal.print_json(facts)
        return 0
    start, new = make_fork(history, plan, args.note, tuple(args.trailing))
    if not args.json:
        print("Tell the agent to go on." if launch and new else "Start the agent with:", flush=True)
    status = finish(start, launch, args.json, **facts, id=new and new.id, path=new and new.path)
    if launch:  # The agent's screen has covered it.
        terminal.warn(view.removal(plan).text)
    return status
