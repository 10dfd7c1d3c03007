"""The commands, or else the kinds of check, that an acceptance criterion requires to pass."""

import re
from typing import NamedTuple

from sessions.effects.check_tools import kinds_of
from sessions.language import dialogue
from sessions.language.dialogue import WordingName
from sessions.language.normalize import own_words
from sessions.model.ledger import CheckKind

_KINDS: dict[CheckKind, WordingName] = {
    "tests": "names_tests",
    "build": "names_build",
    "lint": "names_lint",
    "types": "names_types",
}
_SCRIPT = re.compile(r"\./[\w./-]+(?: [^\s=(){}<>]\S*)*$")
_COMMAND = re.compile(
    r"""`(?P<quoted> [^`\n]+ )`
    | \b (?P<bare> python3?[ ]-m[ ][\w.]*\w
      | (?: npm | pnpm | yarn | bun ) (?:[ ]run)? [ ]
        (?: test | build | lint | check | typecheck ) [\w:-]*
      | (?: cargo | go | dotnet | mvn | gradle ) [ ]
        (?: test | build | check | clippy | vet | verify )
        (?: [ ]\./\S*\.\.\. )?
      | make[ ](?: test | check | lint ) s? )""",
    re.ASCII | re.VERBOSE,
)
_SLACK_CHARS = 8  # So few other words make a line a bare command.


class Criterion(NamedTuple):
    commands: list[str]
    kinds: list[CheckKind]


def read_criterion(text: str) -> Criterion:
    words = own_words(text)
    succeeds = bool(dialogue.find("success", words))
    commands = _required_commands(text)
    if commands and (succeeds or len(words) < len(commands[0]) + _SLACK_CHARS):
        return Criterion(commands, [])
    if not succeeds:
        return Criterion([], [])
    return Criterion([], [kind for kind, name in _KINDS.items() if dialogue.find(name, words)])


def _required_commands(text: str) -> list[str]:
    """`verify --run` offers these, so one that is only mentioned must not be among them."""
    required: list[str] = []
    end = 0
    in_side_clause = False
    for found in _COMMAND.finditer(text):
        command = found["quoted"] or found["bare"]
        if not (kinds_of(command) or _SCRIPT.match(command)):
            continue
        before = own_words(text[end : found.start()])
        end = found.end()
        if required and not dialogue.find("also_required", before):
            break
        if not (in_side_clause and dialogue.find("also_required", before) and "," not in before):
            in_side_clause = bool(dialogue.find("side_clause", before))
        if not in_side_clause and not dialogue.find("set_aside", own_words(text[end:])):
            required.append(command)
    return required
