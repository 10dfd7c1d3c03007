"""The paths that a shell line puts at risk. It is generous: a false one costs one lstat."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sessions.checkpoints.model import Wanted
from sessions.effects import paths, program_kinds
from sessions.effects.arguments import UNKNOWN, has_flag, operands
from sessions.effects.programs import Invocation, read_runs
from sessions.effects.writes import WrittenPath, git_verb, may_write, targets_of
from sessions.projects import is_local

_QUOTED = re.compile(r"""['"]([^'"\s]{1,200})['"]""")
_UNKNOWN_PART = re.compile(r"\$\{[^}]*\}|\$\w+|\{[^}/]*\}")
_HOME = re.compile(r"^\$(?:HOME\b|\{HOME\}|env:(?:USERPROFILE|HOME)\b)", re.IGNORECASE)
_HERE = re.compile(r"^\$(?:PWD\b|\{PWD\}|\(pwd\))", re.IGNORECASE)
_MAX_WORDS = 500
_MAX_MATCHES = 5000
_MAX_NAME_BYTES = 255


def at_risk(folder: str, command: str) -> tuple[Wanted, list[str]]:
    """What to save around a command even if it is ignored, and the folders that it runs in.

    All paths are absolute.
    """
    # In PowerShell a backslash parts folders, even before a wildcard.
    spellings = dict.fromkeys((command, command.replace("\\", "/")))
    runs = [run for line in spellings for run in read_runs(line) if not run.layer]
    files: list[str] = []
    folders: list[str] = []
    names: list[str] = []
    mentioned: list[str] = []
    for run in runs:
        for target in _written(run):
            base, recursive, name = target.path.partition("/**/")
            if recursive:
                folders += expand(folder, run.folder, base)
                names.append(name.rpartition("/")[2])
                continue
            for path in expand(folder, run.folder, target.path):
                if not os.path.isdir(path):
                    files += (path, os.path.realpath(path))
                elif target.action == "delete":
                    folders.append(path)
                elif target.action == "add":
                    files += _landing_in(path, folder, run)
        mentioned += (path for word in words_of(run) for path in expand(folder, run.folder, word))
        if run.program in program_kinds.COMPRESSORS:  # What it makes lies beside what it is given.
            mentioned += map(os.path.dirname, files)
    existing = [path for path in dict.fromkeys(mentioned) if os.path.lexists(path)]
    if any(map(_takes_what_it_is_fed, runs)):
        folders += filter(os.path.isdir, existing)
    places = [path for run in filter(may_write, runs) for path in expand(folder, run.folder, ".")]
    return Wanted(files, folders, names=names, mentioned=existing), places


def words_of(run: Invocation) -> list[str]:
    """Whatever could be a path: operands, values of options, and strings in an inline script."""
    words = []
    for word in run.arguments[:_MAX_WORDS]:
        words += [word, *word.split(","), word.rpartition("=")[2], word.removeprefix("@")]
    words += _QUOTED.findall("\n".join([*run.arguments, run.stdin]))
    kept = (word for word in words if word and not word.startswith("-") and "\n" not in word)
    return list(islice(dict.fromkeys(kept), _MAX_WORDS))


def expand(folder: str, moved_to: str, word: str) -> list[str]:
    """The absolute paths that a word stands for, in a line that starts in `folder` and may `cd`."""
    path = paths.join(paths.join(folder, _known(moved_to, folder)), _known(word, folder))
    path = os.path.normpath(os.path.expanduser(path))
    if not _is_legal(path):
        return []
    start = folder if path.startswith(folder) else ""
    pattern = _UNKNOWN_PART.sub("*", path.removeprefix(start))
    if os.path.lexists(path) or not any(char in pattern for char in "*?["):
        return [path]
    if not start and any(char in pattern.split(os.sep)[1] for char in "*?["):
        return []  # It would search the whole disk, and is more likely a regular expression.
    matches = glob.iglob(glob.escape(start) + pattern, include_hidden=True)
    found = list(islice(matches, _MAX_MATCHES))
    # Saving some would hide the loss of the rest.
    return found if len(found) < _MAX_MATCHES else []


def _known(word: str, folder: str) -> str:
    word = _HOME.sub("~", word)
    return _HERE.sub(lambda _: folder, word)


def _written(run: Invocation) -> Iterable[WrittenPath]:
    if git_verb(run) == "stash" and has_flag(run.arguments, "a", "--all"):
        return [WrittenPath(".", "delete")]
    if git_verb(run) == "worktree" and "remove" in run.arguments:
        return [WrittenPath(run.arguments[-1], "delete")]
    return targets_of(run)


def _landing_in(destination: str, folder: str, run: Invocation) -> Iterator[str]:
    """What a copy or a move into an existing folder may write over."""
    for word in operands(run.arguments):
        for source in expand(folder, run.folder, word):
            if source != destination:
                yield os.path.join(destination, os.path.basename(source))


def _takes_what_it_is_fed(run: Invocation) -> bool:
    """Whether the paths come from elsewhere in the line, as in `find data | xargs rm`."""
    named = [target.path for target in targets_of(run)]
    if not named:
        return run.program in program_kinds.TAKERS
    return any(UNKNOWN in path or "`" in path or "{}" in path for path in named)


def _is_legal(path: str) -> bool:
    parts: Sequence[bytes] = os.fsencode(path).split(b"/") if is_local(path) else []
    return bool(parts) and all(len(part) <= _MAX_NAME_BYTES for part in parts)
