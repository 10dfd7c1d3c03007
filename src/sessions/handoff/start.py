"""Starting an agent in the foreground, with no shell in between."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from sessions.errors import SessionsError


class Start(NamedTuple):
    argv: tuple[str, ...]
    folder: str
    stdin: str = ""  # A file to give as standard input.

    def program(self) -> str:
        found = shutil.which(self.argv[0])
        if not found:
            raise SessionsError(f"`{self.argv[0]}` is not installed, or not on PATH.")
        return os.path.abspath(found)

    def run(self) -> int:
        """Give the terminal to the agent until it exits, and return its status."""
        with (
            open(self.stdin, "rb") if self.stdin else nullcontext() as stdin,
            _interrupts_left_to_agent(),
        ):
            environment = os.environ | {"PWD": self.folder}
            status = subprocess.call(
                [self.program(), *self.argv[1:]], cwd=self.folder, stdin=stdin, env=environment
            )
        return status if status >= 0 else 128 - status

    def shell_line(self) -> str:
        """The same, for a person to paste."""
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        redirect = f" < {join([self.stdin])}" if self.stdin else ""
        return f"cd {join([self.folder])} && {join(self.argv)}{redirect}"


def command(
    template: Sequence[str], arguments: Sequence[str] = (), **values: str
) -> tuple[str, ...]:
    """An agent's declared command with its blanks filled. The person's own arguments go before any `--`."""
    blank = re.compile(rf"\{{({'|'.join(values)})\}}")
    program, *rest = (blank.sub(lambda name: values[name[1]], word) for word in template)
    subcommand = rest[:1] if template[1:] and template[1].isalpha() else []
    return (program, *subcommand, *arguments, *rest[len(subcommand) :])


@contextmanager
def _interrupts_left_to_agent() -> Iterator[None]:
    """Ctrl-C reaches us too. A handler, unlike SIG_IGN, is not inherited by the agent."""
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
