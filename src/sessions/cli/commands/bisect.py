"""Find the first step after which a command fails, by running it on the session's checkpoints.

It runs in a scratch folder, and leaves the workspace alone. Exit 0 is good, 125 skips, and
any other is bad. Without --run, it offers the check that went from green to red.

examples:
  sessions bisect --run "pytest -x"
  sessions bisect 01a2d7 --run "npm test" --good 12 --timeout 60
  sessions bisect --run "pytest tests/test_new.py" --with tests/test_new.py
  sessions bisect --run pytest --in-place        for an editable install
"""

import argparse
import sys
from dataclasses import replace

from sessions.bisect import checks
from sessions.bisect.model import DEFAULT_TIMEOUT, BisectRequest, BisectResult, Run
from sessions.bisect.search import bisect
from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.painting import painted
from sessions.cli.previews import paths_in
from sessions.errors import SessionsError
from sessions.model.text import counted
from sessions.rewind import moments
from sessions.rewind.alignment import Alignment
from sessions.views import bisect as view


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument("--run", metavar="COMMAND", help="a shell command that passes or fails")
    parser.add_argument(
        "--good",
        type=arguments.positive,
        metavar="STEP",
        help="it passed after this step (default: its last green run, else the start)",
    )
    parser.add_argument(
        "--bad",
        type=arguments.positive,
        metavar="STEP",
        help="it failed after this step (default: the end)",
    )
    parser.add_argument(
        "--in-place",
        action="store_true",
        help="run in the workspace, with a rewind and an undo around each run",
    )
    parser.add_argument(
        "--with",
        dest="borrowed",
        action="append",
        default=[],
        metavar="PATH",
        help="give every run this file or folder as it is now",
    )
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for each run (default: %(default)s)",
    )
    arguments.add_yes(parser)
    arguments.add_workspace(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref, sole=True)
    alignment = Alignment(history, session, args.workspace)
    moments.require_checkpoints(alignment)
    request = _offered(alignment, args) if args.run is None else BisectRequest(command=args.run)
    if request is None:
        return 0
    request = replace(
        request,
        good=args.good,
        bad=args.bad or request.bad,
        in_place=args.in_place,
        timeout=args.timeout,
        borrowed=paths_in(alignment.store, args.borrowed),
    )
    if args.in_place:
        terminal.warn(
            "Leave the files alone until this ends. If it is killed, run `sessions undo`."
        )
    result = bisect(alignment, request, _show_progress)
    _show_last_run(result.runs)
    for warning in result.warnings:
        terminal.warn(warning)
    if args.json:
        terminal.print_json(view.document(result))
    else:
        _print_report(result)
    return 0


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return float(text)


def _offered(alignment: Alignment, args: argparse.Namespace) -> BisectRequest | None:
    """The command comes from a log, so it runs only with the person's consent."""
    request, reason = checks.offered_check(alignment.history, alignment.session)
    offer = f"The check to bisect is `{request.command}`. {reason}"
    if not args.yes and (args.json or not terminal.interactive()):
        raise SessionsError(f"{offer} Add --yes to run it, or name a command with --run.")
    terminal.warn(offer)
    return request if terminal.confirm("Run it on the checkpoints?", args.yes) else None


def _show_progress(label: str, runs_left: int, runs: list[Run]) -> None:
    _show_last_run(runs)
    if sys.stderr.isatty():
        sys.stderr.write(f"  testing {label}; about {counted(runs_left, 'run')} to go")
        sys.stderr.flush()


def _show_last_run(runs: list[Run]) -> None:
    if runs:
        erase = "\r\x1b[K" if sys.stderr.isatty() else ""
        print(erase + view.run_line(runs[-1]).text, file=sys.stderr)


def _print_report(result: BisectResult) -> None:
    for line in view.report(result):
        print(painted(line))
    step = result.verdict.step
    if step:
        session = result.session.id
        print(terminal.paint(f"\nTake it back, with all after it:  {view.rewind_command(result)}"))
        print(
            terminal.paint(
                f"Take back only that step:  sessions rewind {session} --only {step.step}"
            )
        )
        print(
            terminal.paint(f"Try again beside this:  sessions fork {session} --before {step.step}")
        )
