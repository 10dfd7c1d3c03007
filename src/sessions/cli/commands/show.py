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
from sessions.cli.terminal import Style, paint
from sessions.model import summary
from sessions.model.documents import event_document, session_document
from sessions.model.events import Event, Kind
from sessions.model.session import Session
from sessions.store.rewound import REMARK, rewound_steps

_SPOKEN = (Kind.PROMPT, Kind.ANSWER, Kind.TASK, Kind.REPLY)
_STYLES: dict[Kind, Style] = {
    Kind.PROMPT: "bold",
    Kind.ANSWER: "bold",
    Kind.COMPACTION: "accent",
    Kind.REWIND: "info",
}
_DIFF_STYLES: dict[str, Style] = {"+": "good", "-": "bad", "@": "info"}
_FAILURE_LINES = 6
_INDENT = " " * 8


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ref(parser)
    parser.add_argument("--steps", type=_span, metavar="N[-M]", help="only these steps, in full")
    parser.add_argument(
        "--full", action="store_true", help="every step in full, with output and diffs"
    )
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    history, session = open_session(args.ref)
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
    rewound = rewound_steps(history, session)
    for event in events:
        print("\n".join(_lines(event, session.cwd, full=args.full or bool(args.steps))))
        if event.step in rewound:
            print(_INDENT + paint(f"↶ {REMARK}", "accent"))
    return 0


def _span(text: str) -> tuple[int, int | None]:
    span = re.fullmatch(r"([1-9][0-9]{0,8})(-([1-9][0-9]{0,8})?)?", text)
    if not span or (span[3] and int(span[3]) < int(span[1])):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a step such as 14, or a range such as 12-20 or 12-"
        )
    return int(span[1]), int(span[3]) if span[3] else None if span[2] else int(span[1])


def _heading(session: Session) -> str:
    facts = (
        session.agent,
        session.id,
        session.cwd,
        session.branch,
        "archived" if session.archived else "",
    )
    return f"{paint(session.title, 'bold')}\n{paint(' · '.join(filter(None, facts)), 'dim')}\n"


def _lines(event: Event, root: str, full: bool) -> Iterator[str]:
    style = "dim" if event.undone or event.kind in summary.NOISE else _STYLES.get(event.kind, "")
    remark = " ".join(filter(None, (summary.outcome(event), "(undone)" * event.undone)))
    text = event.text.strip().splitlines()
    if text and (event.kind in _SPOKEN or (full and event.kind is Kind.COMMAND)):
        head, *body = text
    else:
        head = fitted(
            summary.headline(event, root=root), terminal.width() - len(_INDENT) - len(remark) - 2
        )
        body = (
            text if full and event.kind is not Kind.EDIT and event.text.strip() not in head else []
        )
    ending = f"  {paint(remark, 'bad' if event.failed else 'dim')}" if remark else ""
    yield f"{paint(f'{event.step:5}', 'dim')} {paint(summary.glyph(event), 'accent')} {paint(head, style)}{ending}"
    yield from (_INDENT + paint(line, style) for line in body)
    if full:
        yield from (_INDENT + line for line in _details(event, root))
    elif event.failed:
        yield from (
            _INDENT + paint(line, "dim")
            for line in event.output.strip().splitlines()[-_FAILURE_LINES:]
        )


def _details(event: Event, root: str) -> Iterator[str]:
    for todo in event.todos:
        yield paint(f"[{todo.status}] {todo.text}")
    for change in event.changes:
        yield paint(f"{change.action} {summary.relative(change.path, root)}", "bold")
        yield from (
            paint(line, _DIFF_STYLES.get(line[:1], "")) for line in change.diff.splitlines()
        )
    yield from (paint(line, "dim") for line in event.output.splitlines())
