"""Our hook's command in an agent's config: how to write it, and how to know it again."""

import re
import shlex
import sys
from collections.abc import Sequence
from typing import NamedTuple

from sessions.hooks.invocation import GATE_FLAG
from sessions.indexers.base.hooks import HookCommand, Hooks

_HARMLESS = "; exit 0"  # The same in sh and in PowerShell.
_SAFE_UNQUOTED = re.compile(r"[\w:/.~+-]+")
_LINE = re.compile(
    r"""(?:&\ )?                                         # PowerShell's call operator
    (?P<program>(?:'[^']*'|"[^"]*"|[^\s'"])+)            # one word, however it is quoted
    (?P<arguments>(?:\ [\w-]+)+)
    (?:;\ exit\ 0)?""",
    re.VERBOSE,
)
_OUR_SCRIPT = re.compile(r"sessions(?:\.exe|\.cmd|\.bat)?", re.IGNORECASE)
_AS_MODULE = (["-E", "-P", "-m", "sessions"], ["-P", "-m", "sessions"])


class OurCommand(NamedTuple):
    program: str
    gated: bool


def command_for(words: Sequence[str], protocol: Hooks) -> HookCommand:
    """`words` as this agent's shell reads them."""
    ending = _HARMLESS if protocol.blocks_on_failure else ""
    if sys.platform != "win32":
        return HookCommand(shlex.join(words) + ending)
    program, *arguments = words
    if protocol.windows_shell == "none":
        return HookCommand(program, tuple(arguments))
    quoted = _for_windows(program.replace("\\", "/"), protocol.windows_shell)
    return HookCommand(" ".join([quoted, *arguments]) + ending)


def recognise(command: HookCommand, agent: str) -> OurCommand | None:
    """Parse a command that some release of ours wrote. None for any other, however like it."""
    program = command.line
    arguments = list(command.arguments)
    if not arguments:
        line = _LINE.fullmatch(command.line.strip())
        if line is None:
            return None
        program = _unquoted(line["program"], powershell=command.line.startswith("&"))
        arguments = line["arguments"].split()
    gated = arguments[-1] == GATE_FLAG
    if gated:
        arguments.pop()
    options = arguments[:-2]
    is_script = not options and _OUR_SCRIPT.fullmatch(re.split(r"[\\/]", program)[-1])
    if arguments[-2:] == ["hook", agent] and (is_script or options in _AS_MODULE):
        return OurCommand(program, gated)
    return None


def _for_windows(program: str, shell: str) -> str:
    if _SAFE_UNQUOTED.fullmatch(program):
        return program  # Every shell reads this alike.
    if shell == "powershell":
        return "& '{}'".format(program.replace("'", "''"))
    return f'"{program}"' if shell == "cmd" else shlex.quote(program)


def _unquoted(word: str, powershell: bool) -> str:
    if powershell:
        return word[1:-1].replace("''", "'")
    return re.sub(r"""'([^']*)'|"([^"]*)\"""", lambda part: part[1] or part[2] or "", word)
