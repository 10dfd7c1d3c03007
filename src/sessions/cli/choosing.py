"""Opens the session that a command was given."""

import sys

from sessions.cli import terminal
from sessions.cli.progress import Bar
from sessions.ingest.resolve import AmbiguousError, resolve
from sessions.model.session import Session
from sessions.model.text import one_line
from sessions.store.history import History


def open_session(
    ref: str | None, *, sole: bool = False, alone: bool = False
) -> tuple[History, Session]:
    """The history and the session, read to its end.

    In a terminal, an ambiguous `ref` is asked about.
    """
    history = History()
    try:
        with Bar() as bar:
            return history, resolve(history, ref, sole=sole, alone=alone, progress=bar)
    except AmbiguousError as error:
        if not terminal.interactive():
            raise
        choices = {str(number): session for number, session in enumerate(error.candidates[:9], 1)}
        for number, session in choices.items():
            print(f"{number}  {session.agent}  {one_line(session.title, 70)}", file=sys.stderr)
        print("Which session? ", end="", file=sys.stderr, flush=True)
        if chosen := choices.get(sys.stdin.readline().strip()):
            return history, chosen
        raise
