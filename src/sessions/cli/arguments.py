"""Arguments that several commands share."""

import argparse
import sys


def add_ref(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ref",
        nargs="?",
        metavar="REF",
        help=(
            "a session's id, a prefix of it, its log, or `last` "
            "(default: the calling agent's session, else `last`)"
        ),
    )


def add_json(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="go ahead without asking")


def add_workspace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workspace", metavar="FOLDER", help="where the project is now, if not where the log says"
    )


def add_since(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--since",
        type=period_start,
        metavar="WHEN",
        help=f"{meaning} WHEN: today, yesterday, a date, or an age such as 12h, 3d, 2w or 1m",
    )


def period_start(text: str) -> float:
    return _period(text)[0]


def period_end(text: str) -> float:
    return _period(text)[1]


def _period(text: str) -> tuple[float, float]:
    from sessions.model.periods import period

    found = period(text.lower())
    if found is None:
        raise argparse.ArgumentTypeError(f"{text!r} is no time. Try today, 3d, 2w or 2026-12-01")
    return found


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return min(int(text), sys.maxsize)
