"""Hand a session's work to another agent: the task, the last exchanges, the rules and the facts.

In a terminal this takes a checkpoint and starts the agent. Piped, it writes only the packet.
What follows `--` goes to the agent.

examples:
  sessions handoff --to codex
  sessions handoff 01a2d7 --to claude --at 13 --note 'Leave the database alone.'
  sessions handoff --to kimi --native --no-launch
  sessions handoff --print --budget 6144 > packet.md
  sessions handoff --to codex -- --model gpt-5.5
"""

import argparse

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.launching import finish_delivery, heed, in_terminal
from sessions.errors import SessionsError
from sessions.handoff import saved
from sessions.handoff.build import build_packet
from sessions.handoff.cautions import before_handoff
from sessions.handoff.delivery import deliver
from sessions.handoff.packet import DEFAULT_BYTES
from sessions.handoff.targets import targets, title_of
from sessions.indexers import registry
from sessions.model.text import one_line
from sessions.status.quotas import allowances
from sessions.store.ids import short_id

TAKES_TRAILING = True


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument(
        "--to",
        choices=registry.names(),
        default="",
        metavar="AGENT",
        help="such as codex, claude or kimi",
    )
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--print", action="store_true", help="write only the packet")
    way.add_argument(
        "--native", action="store_true", help="write a session that the agent resumes as its own"
    )
    parser.add_argument(
        "--no-launch", action="store_true", help="prepare everything, and print the command to run"
    )
    parser.add_argument(
        "--budget",
        type=arguments.positive,
        default=DEFAULT_BYTES,
        metavar="BYTES",
        help="at most (default: %(default)s)",
    )
    parser.add_argument(
        "--at", type=arguments.positive, metavar="STEP", help="hand off from just after this step"
    )
    parser.add_argument(
        "--note", default="", metavar="TEXT", help="your own words for the next agent"
    )
    arguments.add_workspace(parser)
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    launch = in_terminal() and not (args.no_launch or args.json)
    delivering = not args.print and (launch or args.native or args.no_launch)
    if delivering and not args.to:
        installed = ", ".join(target.name for target in targets() if target.installed) or "none"
        raise SessionsError(
            f"Say which agent takes over with --to AGENT (installed: {installed}), or use --print."
        )
    history, session = open_session(args.ref, sole=True)
    if delivering and not heed(before_handoff(history, session, args.to), launch, args.yes):
        return 1
    packet = build_packet(
        history,
        session,
        args.to,
        budget=args.budget,
        at=args.at,
        note=args.note,
        workspace=args.workspace,
    )
    if not delivering:
        saved.record(history, packet)
        if args.json:
            from sessions.handoff.document import document

            print(document(packet).model_dump_json())
        else:
            print(packet.text)
        return 0
    source = f"{title_of(session.agent)} session {short_id(history.database, session.id)}"
    terminal.warn(f'Handing {source}, "{one_line(session.title, 60)}", to {title_of(args.to)}.')
    allowance = allowances(history).get(args.to)
    if allowance:
        terminal.warn(f"{title_of(args.to)}: {allowance.text}.")
    delivery = deliver(
        history,
        packet,
        native=args.native,
        launch=launch,
        workspace=args.workspace,
        arguments=tuple(args.trailing),
    )
    return finish_delivery(delivery, args.to, launch, args.json)
