"""The work trees that a call can change, and what to save in each."""

import os
import re
import time
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress

from sessions import atomic, folders, settings
from sessions.checkpoints import files, snapshot
from sessions.checkpoints.model import Wanted
from sessions.checkpoints.store import Store
from sessions.projects import (
    contains,
    is_excluded,
    is_local,
    is_temporary,
    is_work_tree,
    project_of,
    top_of,
    under,
)

# A line such as `npm test`, for which loading the shell reader would find nothing.
_PLAIN_LINE = re.compile(r"(?P<program>[\w./-]+)(?P<arguments>(?: [\w:.-]+)*)(?: 2>&1)?")
_MAX_WORK_TREES = 4
_LEFTOVER_SECONDS = 86_400

Reach = dict[str, Wanted]  # By root. The paths are relative to it.


def of_edit(own: Store, folder: str, paths: Sequence[str]) -> Reach:
    named = [os.path.normpath(os.path.join(folder, os.path.expanduser(path))) for path in paths]
    named = list(filter(is_local, named))
    named += map(os.path.realpath, list(named))  # An edit of a link changes what it points to.
    reach = _divided(own, Wanted(named), [])
    return {root: wanted for root, wanted in reach.items() if wanted.files}


def of_command(own: Store, folder: str, command: str) -> Reach:
    if _names_no_path(folder, command):
        return _divided(own, Wanted(), [folder])

    from sessions.checkpoints.paths_at_risk import at_risk

    return _divided(own, *at_risk(folder, command))


def keep(session: str, call: str, reach: Reach) -> None:
    """Save a call's reach for the hook after it, when globs and the folder may have changed."""
    atomic.write(_note(session, call), files.encode(reach))


def recall(session: str, call: str) -> Reach | None:
    path = _note(session, call)
    kept = files.read_json(path)
    files.remove(path)
    return kept and {root: _with_new_folders(root, Wanted(*kept[root])) for root in kept}


def sweep() -> None:
    """Remove the notes of calls whose end no hook saw."""
    with os.scandir(folders.private("cache", "calls")) as entries:
        for entry in entries:
            with suppress(FileNotFoundError):
                if time.time() - entry.stat().st_mtime > _LEFTOVER_SECONDS:
                    os.unlink(entry.path)


def _with_new_folders(root: str, wanted: Wanted) -> Wanted:
    """What a copy or a move was to make may have turned out to be a folder."""
    made = [f"{path}/" for path in wanted.files if files.is_folder(os.path.join(root, path))]
    return wanted._replace(folders=[*wanted.folders, *made])


def _note(session: str, call: str) -> str:
    name = "".join(f"{zlib.crc32(part.encode(errors='replace')):08x}" for part in (session, call))
    return os.path.join(folders.private("cache", "calls"), name)


def _names_no_path(folder: str, command: str) -> bool:
    plain = _PLAIN_LINE.fullmatch(command.strip())
    if plain is None:
        return False
    words = plain["arguments"].split()
    if not {"git", "find", "fd"}.isdisjoint([os.path.basename(plain["program"]), *words]):
        return False  # They default to the current folder.
    return not any(os.path.lexists(os.path.join(folder, word)) for word in words)


def _divided(own: Store, wanted: Wanted, places: list[str]) -> Reach:
    """A tree that is merely mentioned gets no snapshot."""
    written = {*map(os.path.dirname, wanted.files), *wanted.folders, *places}
    others = sorted({top for top in map(top_of, written) if _is_apart(own, top)})
    roots = [own.root, *others[:_MAX_WORK_TREES]]
    return {root: _within(root, roots, wanted) for root in roots}


def _is_apart(own: Store, top: str) -> bool:
    """Whether `top` is a work tree whose files the snapshots of `own` do not save."""
    if top == own.root or not is_work_tree(top) or is_excluded(top, settings.load().exclude):
        return False
    inside = under(own.root, top)
    if inside is None:
        is_experiment = is_temporary(top) and not is_temporary(own.root)
        return not is_experiment or project_of(top) == project_of(own.root)
    return not own.primed or bool(snapshot.latest(own).manifest.lacking(f"{inside}/"))


def _within(root: str, roots: list[str], wanted: Wanted) -> Wanted:
    inner = [other for other in roots if other != root and contains(root, other)]

    def relative(paths: Iterable[str]) -> list[str]:
        own = (path for path in paths if not any(contains(other, path) for other in inner))
        return list(dict.fromkeys(filter(None, (under(root, path) for path in own))))

    return Wanted(
        files=[path for path in relative(wanted.files) if path != "."],
        folders=["" if path == "." else f"{path}/" for path in relative(wanted.folders)],
        names=wanted.names,
        mentioned=[path for path in relative(wanted.mentioned) if path != "."],
    )
