"""Recognises shell lines that cannot write, around which hooks take no snapshot.

It says no whenever in doubt. It runs before every command, so it does not load the shell reader.
"""

import re

from sessions.effects.program_kinds import GIT_READERS, STRICT_READERS

_TOKEN = re.compile(
    r"""[ \t]*+(?:
        (?P<discard> [12]?>\ ?/dev/null(?![^\s;|&]) | 2>&1(?![^\s;|&]) )
      | (?P<separator> && | \|\|? | ; | \n )
      | (?P<word> (?: [\w./:=,@%+*?~^\[\]-] | \\\w
                    | '[^']*+'
                    | "(?:[^"\\$`]|\\[^"\n$`])*+" )++ )
    )""",
    re.VERBOSE,
)
_PRINTED_LINES = re.compile(r"(?:\d+(?:,(?:\+?\d+|\$))?p;? ?)+")
# Programs that cannot write unless they are given one of these.
_WRITING_OPTIONS = {
    "rg": r"--pre|--hostname-bin",
    "find": r"-delete|-exec|-ok|-fprint|-fls",
    "sort": r"--[oc]|-\w*o",
    "file": r"--comp|-\w*C",
    "less": r"--log|--LOG|-\w*[oO]|\+",
    "tree": r"-\w*[oR]",
    "uniq": r"[^-]|-$|--$",
    "git": r"--ou|--op|--ext|--upload|-\w*O",
}


def cannot_write(line: str) -> bool:
    commands: list[list[str]] = [[]]
    line = line.strip()
    at = 0
    while at < len(line):
        token = _TOKEN.match(line, at)
        if token is None:
            return False
        if token["separator"]:
            commands.append([])
        elif token["word"]:
            commands[-1].append(token["word"])
        at = token.end()
    return bool(line) and all(_only_reads(*words) for words in commands if words)


def _only_reads(program: str, *typed: str) -> bool:
    arguments = [re.sub(r"""['"\\]""", "", word) for word in typed]
    if program == "sed":
        return _prints_lines(arguments)
    if program == "git" and not (arguments and arguments[0] in GIT_READERS):
        return False
    if program in _WRITING_OPTIONS:
        return not any(re.match(_WRITING_OPTIONS[program], word) for word in arguments)
    return program == "cd" or program in STRICT_READERS


def _prints_lines(arguments: list[str]) -> bool:
    """Whether the arguments have exactly the form of `sed -n 10,20p FILE...`."""
    if len(arguments) < 2 or arguments[0] != "-n":
        return False
    has_options = any(word.startswith("-") for word in arguments[2:])
    return bool(_PRINTED_LINES.fullmatch(arguments[1])) and not has_options
