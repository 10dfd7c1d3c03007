"""Starting an agent in the foreground, with no shell in between."""

import os
import re
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from sessions.errors import SessionsError
from sessions.executables import find_program, past_launcher


class Start(NamedTuple):
    argv: tuple[str, ...]
    folder: str
    stdin: str = ""  # A file to give as standard input.
    environment: Mapping[str, str] = {}  # Variables to set, such as the agent's second home.
    before: tuple[str, ...] = ()  # A command of the same program that must succeed first.

    def program(self) -> list[str]:
        """The words that start its program on this machine."""
        found = find_program(self.argv[0])
        if not found:
            raise SessionsError(f"`{self.argv[0]}` is not installed, or not on PATH.")
        return past_launcher(found)

    def run(self) -> int:
        """Give the terminal to the agent until it exits, and return its status."""
        with _interrupts_left_to_agent():
            status = self._call(self.before, "") if self.before else 0
            status = status or self._call(self.argv, self.stdin)
        return status if status >= 0 else 128 - status

    def shell_line(self) -> str:
        """The same, for a person to paste: into PowerShell on Windows, else into a POSIX shell."""
        return self.powershell_line() if sys.platform == "win32" else self._posix_line()

    def powershell_line(self) -> str:
        steps = [f"Set-Location -LiteralPath {_literal(self.folder)} -ErrorAction Stop"]
        steps += [f"$env:{name} = {_literal(value)}" for name, value in self.environment.items()]
        if self.before:
            steps.append(_invocation(self.before))
        if not self.stdin:
            return "; ".join([*steps, _invocation(self.argv)])
        # Windows PowerShell would pipe the text as ASCII.
        steps.append("$OutputEncoding = [Text.UTF8Encoding]::new()")
        text = f"Get-Content -Raw -Encoding UTF8 -LiteralPath {_literal(self.stdin)}"
        return "; ".join([*steps, f"{text} | {_invocation(self.argv)}"])

    def _posix_line(self) -> str:
        variables = [f"{name}={shlex.quote(value)}" for name, value in self.environment.items()]
        commands = [argv for argv in (self.before, self.argv) if argv]
        steps = [" ".join([*variables, shlex.join(argv)]) for argv in commands]
        redirect = f" < {shlex.quote(self.stdin)}" if self.stdin else ""
        return " && ".join([f"cd {shlex.quote(self.folder)}", *steps]) + redirect

    def _call(self, argv: tuple[str, ...], input_file: str) -> int:
        environment = {**os.environ, **self.environment, "PWD": self.folder}
        with open(input_file, "rb") if input_file else nullcontext() as stdin:
            words = [*self.program(), *argv[1:]]
            return subprocess.call(words, cwd=self.folder, stdin=stdin, env=environment)


def command(
    template: Sequence[str], arguments: Sequence[str] = (), **values: str
) -> tuple[str, ...]:
    """An agent's declared command with its blanks filled.

    The person's own `arguments` go after its subcommand, and before any `--`.
    """
    blank = re.compile(rf"\{{({'|'.join(values)})\}}")
    program, *rest = (blank.sub(lambda name: values[name[1]], word) for word in template)
    subcommand = rest[:1] if template[1:] and template[1].isalpha() else []
    return (program, *subcommand, *arguments, *rest[len(subcommand) :])


def _invocation(argv: Sequence[str]) -> str:
    return " ".join(["&", *map(_literal, argv)])


def _literal(word: str) -> str:
    """PowerShell takes the typographic single quotes for quotes too."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


@contextmanager
def _interrupts_left_to_agent() -> Iterator[None]:
    """Ctrl-C reaches us too. A handler, unlike SIG_IGN, is not inherited by the agent."""
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
