"""The paths that a shell line mentions. Quick and generous, since hooks use it: a false one costs one lstat."""

import os
import re
from collections.abc import Iterable

from sessions.checkpoints.selection import Wanted
from sessions.projects import under

_WORD = r"""'([^'\n]*)'|"([^"\n]*)"|((?:\\.|[^\s'"\\;|&<>()=`])+)"""
_WRITERS = {
    "rm",
    "mv",
    "cp",
    "sed",
    "perl",
    "tee",
    "truncate",
    "chmod",
    "ln",
    "dd",
    "unlink",
    "shred",
    "trash",
}
_REMOVERS = {"rm", "mv", "trash"}
_MAX_CHARS = 4000
_MAX_NAME_BYTES = 255


def words_of(command: str) -> list[str]:
    found = re.findall(_WORD, command[:_MAX_CHARS])
    words = (single or double or bare.replace("\\", "") for single, double, bare in found)
    return [word for word in dict.fromkeys(words) if word and not word.startswith("-")]


def inside(root: str, folder: str, paths: Iterable[str]) -> list[str]:
    """Those of `paths` that could name something in the workspace, relative to its root."""
    legal = (path for path in paths if "\0" not in path and _fits(path))
    found = (under(root, os.path.join(folder, path)) for path in legal)
    return [path for path in dict.fromkeys(found) if path and path != "."]


def at_risk(root: str, folder: str, command: str) -> Wanted:
    """What to save before and after a command, even if it is ignored."""
    words = words_of(command)
    programs = {word.rpartition("/")[2] for word in words}
    targets = [word for word in words if f"> {word}" in command or f">{word}" in command]
    paths = inside(root, folder, targets if programs.isdisjoint(_WRITERS) else words)
    folders = [path for path in paths if os.path.isdir(os.path.join(root, path))]
    removed = [] if programs.isdisjoint(_REMOVERS) else [f"{path}/" for path in folders]
    return Wanted([path for path in paths if path not in folders], removed)


def _fits(path: str) -> bool:
    try:
        return all(len(part) <= _MAX_NAME_BYTES for part in os.fsencode(path).split(b"/"))
    except UnicodeError:
        return False
