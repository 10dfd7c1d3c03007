"""The programs that a shell line runs, in order, each with its folder and what the line's exit code says of it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from sessions.effects import paths
from sessions.effects.arguments import (
    MAX_VALUE_CHARS,
    MAX_VALUES,
    UNKNOWN,
    expand,
    expand_all,
    operands,
)
from sessions.effects.parser import MAX_DEPTH, Command, parse
from sessions.effects.wrappers import unwrap

MAX_LINE_CHARS = 200_000

_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_PYTHON = re.compile(r"py(?:thon|py)?[0-9.]*|\$\{?py\w*\}?")
_OPENERS = frozenset({"if", "while", "until", "for", "case"})
_CLOSERS = frozenset({"fi", "done", "esac"})
_KEYWORDS = _OPENERS | _CLOSERS | {"then", "else", "elif", "do", "{", "}", "!"}
_MOVES = frozenset(
    {"cd", "pushd", "popd", "chdir", "set-location", "push-location", "pop-location"}
)
_SILENT_BUILTINS = frozenset({"export", "local", "declare", "readonly", "set"})
_PIPES = ("|", "|&")


class Invocation(Struct, gc=False):
    """One program, with wrappers such as `sudo`, `uv run`, `python -m` and `bash -c` taken off."""

    program: str  # Its name in lower case, without folder, version or `.exe`. Empty for a bare redirection.
    arguments: list[str]
    path: str = ""  # The program as written.
    folder: str = ""  # Relative to where the line starts, or absolute. It holds "$" where the line does not tell.
    layer: str = ""  # Such as "ssh build-1" or "container web". Empty on this machine.
    stdin: str = ""
    outputs: tuple[tuple[str, str], ...] = ()  # Each redirection's operator and target.
    piped: bool = False  # Its output goes to the next run.
    vouched: bool = False  # If the line exits 0, this ran and succeeded.
    conditional: bool = False  # It may not have run, even if the line exits 0.
    needs: tuple[int, ...] = ()  # Earlier runs, by index, that succeeded if this one ran.
    written: Sequence[str] = ()  # Its words as typed, with their quotes and wrappers.

    @property
    def text(self) -> str:
        """The same for `python3 -m pytest -q` and `uv run pytest -q`."""
        return " ".join([self.program, *self.arguments])


class _Scope(Struct, gc=False):
    """What a subshell gets a copy of."""

    variables: dict[str, list[str]]
    folder: str = ""
    previous: str = ""
    layer: str = ""
    pipefail: bool = False
    errexit: bool = False


@lru_cache(maxsize=512)
def read_runs(line: str) -> tuple[Invocation, ...]:
    """Never raises. The result is shared between callers: do not change it."""
    reader = _Reader()
    for index in reader.script(parse(line[:MAX_LINE_CHARS]), _Scope({}), (), False, 0):
        reader.runs[index].vouched = True
    return tuple(reader.runs)


@lru_cache(maxsize=1024)
def program_name(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    name = name[:-4] if name.endswith((".exe", ".cmd", ".bat")) else name
    name = name.rpartition("@")[0] or name
    return "python" if _PYTHON.fullmatch(name) else name


class _Reader:
    """Its methods return the runs whose success follows from the success of the part that they read."""

    def __init__(self) -> None:
        self.runs: list[Invocation] = []

    def script(
        self,
        commands: list[Command],
        scope: _Scope,
        needs: tuple[int, ...],
        conditional: bool,
        depth: int,
    ) -> tuple[int, ...]:
        settled: tuple[int, ...] = ()  # Under `set -e`: the earlier statements.
        chain: tuple[int, ...] = ()  # The pipelines joined by `&&` so far.
        last: tuple[int, ...] = ()
        blocks = 0
        fallback = False
        for at, command in enumerate(commands):
            words = command.words
            negated = False
            while words and words[0] in _KEYWORDS:
                blocks = max(blocks + (words[0] in _OPENERS) - (words[0] in _CLOSERS), 0)
                negated |= words[0] == "!"
                words = _loop(words, scope) if words[0] in ("for", "case") else words[1:]
            first = len(self.runs)
            unsure = conditional or fallback or blocks > 0
            proved = self._command(
                command, words, scope, (needs + settled + chain)[-MAX_VALUES:], unsure, depth
            )
            if negated or fallback or blocks:
                proved = ()
            ending = command.ending
            if ending in _PIPES:
                for run in self.runs[first:]:
                    run.piped = True
                if command.stdin and command.words in ([], ["cat"]) and at + 1 < len(commands):
                    commands[at + 1].stdin = command.stdin
                chain += proved if scope.pipefail else ()
            elif ending == "&&":
                chain += proved
            elif ending == "||" and [each.words[:1] for each in commands[at + 1 : at + 2]] == [
                ["exit"]
            ]:
                settled = settled + chain + proved
                chain = ()
                fallback = True
            elif ending == "||":
                chain = ()
                fallback = True
            else:
                last = () if ending == "&" else chain + proved
                chain = ()
                fallback = False
                if scope.errexit:
                    settled = settled + last
                    last = ()
        return settled + last

    def _command(
        self,
        command: Command,
        words: list[str],
        scope: _Scope,
        needs: tuple[int, ...],
        conditional: bool,
        depth: int,
    ) -> tuple[int, ...]:
        for inner in command.substitutions:
            self.script(inner, _copy(scope), needs, conditional, depth + 1)
        outputs = command.outputs and tuple(
            (how, expand(to, scope.variables)[0]) for how, to in command.outputs
        )
        if command.group is not None and not words:
            proved = self.script(command.group, _copy(scope), needs, conditional, depth + 1)
            if outputs:
                self.runs.append(
                    Invocation("", [], folder=scope.folder, layer=scope.layer, outputs=outputs)
                )
            return proved
        if words[1:2] == ["="] and words[0].startswith(
            "$"
        ):  # PowerShell keeps the result in a variable.
            words = words[2:]
        run = Invocation(
            "",
            [],
            "",
            scope.folder,
            scope.layer,
            command.stdin,
            outputs,
            False,
            False,
            conditional,
            needs,
            words,
        )
        words = _without_assignments(expand_all(words, scope.variables), scope)
        while words:
            run.path = words[0]
            run.program = program_name(words[0])
            run.arguments = words[1:]
            if run.program in _MOVES or run.program in _SILENT_BUILTINS:
                _builtin(run, scope)
                return ()
            wrapped = unwrap(run.program, run.arguments, run.stdin)
            if wrapped is None or depth >= MAX_DEPTH:
                break
            depth += 1
            run.folder = "" if wrapped.layer else paths.join(run.folder, wrapped.folder)
            run.layer = wrapped.layer or run.layer
            if wrapped.script:
                return self._nested(wrapped.script, run, depth)
            words = _without_assignments(wrapped.words, None)
        if not run.program and not outputs:
            return ()
        self.runs.append(run)
        return (len(self.runs) - 1,)

    def _nested(self, script: str, outer: Invocation, depth: int) -> tuple[int, ...]:
        commands = parse(script)
        if len(commands) == 1 and not commands[0].stdin and script is not outer.stdin:
            commands[0].stdin = outer.stdin
        scope = _Scope({}, outer.folder, layer=outer.layer)
        proved = self.script(commands, scope, outer.needs, outer.conditional, depth)
        if outer.outputs:
            self.runs.append(Invocation("", [], folder=outer.folder, outputs=outer.outputs))
        return proved


def _copy(scope: _Scope) -> _Scope:
    return _Scope(
        dict(scope.variables),
        scope.folder,
        scope.previous,
        scope.layer,
        scope.pipefail,
        scope.errexit,
    )


def _loop(words: list[str], scope: _Scope) -> list[str]:
    """Notes the values of a `for`. Its head runs nothing."""
    if words[0] == "for" and words[2:3] == ["in"]:
        values = expand_all(words[3:], scope.variables)[:MAX_VALUES]
        scope.variables[words[1]] = [value[:MAX_VALUE_CHARS] for value in values]
    return []


def _without_assignments(words: list[str], scope: _Scope | None) -> list[str]:
    """Assignments that stand alone last, and go into `scope`."""
    found: list[re.Match[str]] = []
    for word in words:
        if "=" not in word or not (assignment := _ASSIGNMENT.match(word)):
            return words[len(found) :] if found else words
        found.append(assignment)
    if scope is not None:
        for name, value in (assignment.groups() for assignment in found):
            scope.variables[name] = [_value(value)]
    return []


def _value(text: str) -> str:
    if text.startswith("$(mktemp"):
        return "/tmp/mktemp"
    return "." if text in ("$PWD", "$(pwd)") else text[:MAX_VALUE_CHARS]


def _builtin(run: Invocation, scope: _Scope) -> None:
    if run.program == "set":
        scope.pipefail |= "pipefail" in run.arguments
        for word in run.arguments:
            if word[:1] in "-+" and "e" in word:
                scope.errexit = word[0] == "-"
    elif run.program in _SILENT_BUILTINS:
        _without_assignments(operands(run.arguments), scope)
    elif run.program.startswith("pop") or run.arguments == ["-"]:
        scope.folder, scope.previous = scope.previous, scope.folder
    else:
        target = (operands(run.arguments) or ["~"])[-1]
        if "--show-toplevel" in target:  # The repository's top, which is where sessions start.
            target = "." + target.rpartition(")")[2]
        scope.previous = scope.folder
        scope.folder = paths.join(scope.folder, UNKNOWN if "`" in target else target)[
            :MAX_VALUE_CHARS
        ]
