"""Judge a session by the workspace as it is now. Exits 0 only on PASS.

examples:
  sessions verify
  sessions verify 01a2d7 --workspace ~/shop
  sessions verify --run                 show the acceptance commands, ask, and run them
"""

import argparse
import sys
from collections.abc import Iterator

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.listing import fitted
from sessions.cli.terminal import Style, paint
from sessions.errors import SessionsError
from sessions.ledger.load import load_ledger
from sessions.model.text import one_line, printable
from sessions.verify.report import Report, Result
from sessions.verify.rerun import TIMEOUT, Rerun, acceptance_commands, rerun
from sessions.verify.verification import verify
from sessions.workspace import Workspace, find_workspace, workspace_of

_STYLES: dict[Result, Style] = {"PASS": "good", "FAIL": "bad", "UNKNOWN": "accent"}
_INDENT = " " * 16
_HASHES_SHOWN = 5
_FAILURE_LINES = 15


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument(
        "--run", action="store_true", help="run the acceptance commands again, after asking"
    )
    parser.add_argument(
        "--timeout",
        type=arguments.positive,
        default=TIMEOUT,
        metavar="SECONDS",
        help=f"for each (default: {TIMEOUT})",
    )
    arguments.add_workspace(parser)
    arguments.add_yes(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref, alone=True)
    reruns = []
    if args.run and (commands := acceptance_commands(load_ledger(history, session))):
        reruns = _run_with_consent(commands, workspace_of(history, session, args.workspace), args)
    elif args.run:
        terminal.warn(
            "There is no acceptance command to run. Add one with `sessions pin TEXT --check CMD`."
        )
    report = verify(history, session, find_workspace(history, session, args.workspace), reruns)
    if args.json:
        terminal.print_json(report)
    else:
        print("\n".join(_lines(report)))
    return 0 if report.result == "PASS" else 1


def _run_with_consent(
    commands: list[str], workspace: Workspace, args: argparse.Namespace
) -> list[Rerun]:
    listing = "".join(f"\n  $ {command}" for command in commands)
    print(
        printable(
            "These come from the session's log or your pins, "
            f"and would run in {workspace.folder}:{listing}"
        ),
        file=sys.stderr,
    )
    if not terminal.confirm("Run them?", args.yes):
        raise SessionsError("Nothing was run.")
    reruns = [rerun(command, workspace, args.timeout) for command in commands]
    for done in reruns:
        if done.outcome != "passed" and done.output.strip():
            ending = "\n  ".join(done.output.strip().splitlines()[-_FAILURE_LINES:])
            print(printable(f"\n$ {done.command}\n  {ending}\n"), file=sys.stderr)
    return reruns


def _lines(report: Report) -> Iterator[str]:
    for item in report.items:
        text = fitted(one_line(item.text), terminal.width() - len(_INDENT))
        result = paint(f"{item.result:8}", _STYLES[item.result])
        yield result + paint(f"{item.kind:8}", "dim") + paint(text)
        yield _INDENT + paint(item.reason, "dim")
        for path, digest in list(item.hashes.items())[:_HASHES_SHOWN]:
            yield _INDENT + paint(f"sha256 {digest[:12]}  {path}", "dim")
        if len(item.hashes) > _HASHES_SHOWN:
            yield _INDENT + paint(f"and {len(item.hashes) - _HASHES_SHOWN} more in --json", "dim")
    if report.never_run:
        yield "\n" + paint("Never run: " + "; ".join(report.never_run))
    facts = " · ".join(filter(None, (report.tally, report.workspace, report.commit[:12])))
    yield (
        "\n" if report.items else ""
    ) + f"{paint(report.result, _STYLES[report.result])}  {paint(facts, 'dim')}"
    if report.note:
        yield paint(report.note)
