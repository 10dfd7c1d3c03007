"""Print a session's timeline: the conversation in full, and a line for every other step.

examples:
  sessions show last
  sessions show 01a2d7 --steps 12-14     with output and diffs
  sessions show --json
"""

import argparse
import re
from collections.abc import Iterator

from sessions.cli import arguments, terminal
from sessions.cli.choosing import open_session
from sessions.cli.listing import fitted
from sessions.cli.painting import STYLES
from sessions.cli.terminal import Style, paint
from sessions.model.documents import event_document, session_document
from sessions.model.session import Session
from sessions.views.steps import DIFF_TONES, StepRow, TextBlock, step_rows
from sessions.views.timeline_notes import timeline_notes

_INDENT = " " * 8


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument("--steps", type=_span, metavar="N[-M]", help="only these steps, in full")
    parser.add_argument(
        "--full", action="store_true", help="every step in full, with output and diffs"
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref, alone=True)
    first, last = args.steps or (1, None)
    if first > session.steps:
        raise session.no_such_step(first)
    events = history.events(session.number, first, last)
    if args.json:
        terminal.print_json(
            {"session": session_document(session), "events": list(map(event_document, events))}
        )
        return 0
    print(_heading(session))
    full = args.full or bool(args.steps)
    for row in step_rows(session, events, timeline_notes(history, session)):
        print("\n".join(_lines(row, full)))
    return 0


def _span(text: str) -> tuple[int, int | None]:
    """The first step and the last, which is None for a range with no end."""
    span = re.fullmatch(r"([1-9][0-9]{0,8})(-([1-9][0-9]{0,8})?)?", text)
    if span:
        first, dash, last = span.groups()
        if not dash:
            return int(first), int(first)
        if not last:
            return int(first), None
        if int(first) <= int(last):
            return int(first), int(last)
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a step such as 14, or a range such as 12-20 or 12-"
    )


def _heading(session: Session) -> str:
    facts = (
        session.agent,
        session.id,
        session.cwd,
        session.branch,
        "archived" if session.archived else "",
    )
    return f"{paint(session.title, 'bold')}\n{paint(' · '.join(filter(None, facts)), 'dim')}\n"


def _lines(row: StepRow, full: bool) -> Iterator[str]:
    style = _text_style(row)
    body: list[str] = []
    if row.speech:
        head, *body = row.speech.text.split("\n")
    elif full:
        head = row.headline
    else:
        room = terminal.width() - len(_INDENT) - len(row.remark) - len(row.clock) - 4
        head = fitted(row.headline, room)
    number = paint(f"{row.step:5}", "dim")
    parts = [f"{number} {paint(row.sign, STYLES[row.tone])} {paint(head, style)}"]
    if row.remark:
        parts.append(paint(row.remark, STYLES[row.outcome_tone]))
    if row.clock and not row.speech:
        parts.append(paint(row.clock, "dim"))
    yield "  ".join(parts)
    below = [paint(line, style) for line in body]
    if full:
        below += [line for block in row.details for line in _block(block)]
    else:
        below += [paint(line, "dim") for line in row.failure]
    below += [paint(f"{note.sign} {note.text}", STYLES[note.tone]) for note in row.notes]
    yield from (_INDENT + line for line in below)


def _text_style(row: StepRow) -> Style:
    if row.minor or row.undone:
        return "dim"
    return "bold" if row.speech and row.speech.form == "words" else ""


def _block(block: TextBlock) -> Iterator[str]:
    if block.title:
        yield paint(block.title, "bold")
    for line in block.text.splitlines():
        if block.form == "diff" and line[:1] in DIFF_TONES:
            yield paint(line, STYLES[DIFF_TONES[line[0]]])
        else:
            yield paint(line, "dim" if block.form == "output" else "")
