"""Sessions that began elsewhere, such as in a parent folder, and then worked in an excluded one.

From then on nothing of them is stored, since any later reply may repeat what was read there.
"""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from sessions.effects.programs import read_runs
from sessions.exclusion import excluded_folder, with_home
from sessions.model.batch import Amend, Change
from sessions.model.events import Event, Kind
from sessions.projects import is_excluded, is_local

# Output that holds a file's content: a diff, several files from `head`, or a hit of grep.
_QUOTED_FILE = re.compile(
    r"^(?:\+\+\+ b/(?P<diff>.+)|==> (?P<head>.+) <==|(?P<hit>(?:[A-Z]:)?[^\s:]+[/\\][^\n:]+):.)",
    re.MULTILINE,
)
_WORD = re.compile(r"""[^\s"',=]*[/\\][^\s"',]*""")
_GLOB_MATCHES = 200


def enters_excluded(changes: Iterable[Change], cwd: str, entries: Sequence[str]) -> bool:
    """Whether a step ran in an excluded folder, named a path in one, or printed its files."""
    seen: set[str] = set()
    for change in changes:
        if isinstance(change, Amend):
            change = Event(change.key, Kind.TOOL, output=change.fields.get("output", ""))
        if not isinstance(change, Event):
            continue
        if change.cwd and is_excluded(change.cwd, entries):
            return True
        for name in _paths(change, change.cwd or cwd):
            path = os.path.join(change.cwd or cwd, with_home(name))
            if path not in seen and excluded_folder(path, entries):
                return True
            seen.add(path)
    return False


def _paths(event: Event, cwd: str) -> Iterator[str]:
    for change in event.changes:
        yield from filter(None, (change.path, change.moved_to))
    if event.path:
        yield event.path
    if event.kind in (Kind.READ, Kind.EDIT):
        yield from event.text.splitlines()
    elif event.kind is Kind.TOOL:
        yield from _WORD.findall(event.text)
    elif event.kind is Kind.COMMAND:
        yield from _paths_in_command(event.text, cwd)
    if event.kind in (Kind.COMMAND, Kind.TOOL):
        yield from (found[found.lastgroup or 0] for found in _QUOTED_FILE.finditer(event.output))


def _paths_in_command(line: str, cwd: str) -> Iterator[str]:
    """A word without a slash counts only if it is a folder: `grep acme` names no path."""
    for run in read_runs(line):
        if run.layer:
            continue
        folder = os.path.join(cwd, with_home(run.folder))
        yield folder
        for word in [run.path, *run.arguments, *(target for _, target in run.outputs)]:
            word = word.rpartition("=")[2]
            path = os.path.join(folder, with_home(word))
            if "/" in word or (is_local(path) and os.path.isdir(path)):
                yield path
            if "/" in word and "*" in word and is_local(path):
                yield from islice(glob.iglob(path), _GLOB_MATCHES)
