"""Keeps a rewind from removing the only copy of something: the far end of an unsaved move."""

import math
import os
import re
from collections.abc import Iterator

from sessions import debug
from sessions.checkpoints import objects
from sessions.checkpoints.model import Unknown, Version
from sessions.effects import paths, program_kinds
from sessions.effects.arguments import operands
from sessions.effects.programs import Invocation
from sessions.model.events import Kind
from sessions.projects import is_temporary
from sessions.rewind.alignment import Alignment
from sessions.rewind.calls import Call, is_glob, matches
from sessions.rewind.changes import by_path
from sessions.rewind.model import WRITING, FilePlan, left
from sessions.rewind.reverse import Move

_SPEAKS_OF_MOVING = re.compile(r"(?i)\b(?:mv|move|rename|replace)(?:sync|-item)?\b")
_REMOVING_OPTIONS = frozenset({"--remove-source-files", "--remove-files"})
_CLOCK_SLACK_SECONDS = 0.02
_EMPTY = objects.blob_id(b"")


def spare_only_copies(
    alignment: Alignment, steps: list[Call], moves: list[Move], entries: list[FilePlan]
) -> list[FilePlan]:
    """`moves` are all that `steps` changed, whether or not the plan covers them."""
    by_call: dict[str, list[Move]] = {}
    for move in moves:
        for call in move.calls:
            by_call.setdefault(call, []).append(move)
    root = alignment.store.root
    since = min((step.start or 0 for step in steps), default=math.inf)
    written = _written_by(steps)
    sources: dict[Move, str] = {}
    makers = []
    # A step that stays may have deleted the original of what a chosen one copied.
    for step in alignment.steps:
        if step.event.kind is not Kind.COMMAND or step.idle or (step.start or 0) < since:
            continue
        own = by_call.get(step.event.key, [])
        if own:
            makers.append(step)
        sources |= dict.fromkeys(_moved_in(root, step, own), "a file from elsewhere")
        replaces = any(move.before and not _is_older(root, move.path, since) for move in own)
        for lost in _lost_by(alignment, step, own, replaces=replaces) - written:
            for maker in makers:
                made = _made_from(lost, maker, by_call[maker.event.key], is_the_loser=maker is step)
                sources |= dict.fromkeys(made, lost)
    firsts = (chain[0] for chain in by_path(moves).values())
    saved = {_blob(move.before) for move in firsts if move.grade != "partial"}
    carried = _followed(moves, sources, saved)
    reasons = {
        path: f"it may be the only copy of {source}, which was not saved"
        for path, source in carried.items()
    }
    return _spared(entries, reasons | _with_no_way_back(entries, moves))


def spare_older_files(
    root: str, moment: float, entries: list[FilePlan], suspects: set[str]
) -> list[FilePlan]:
    """A file that is older than a checkpoint which lacks it was moved in from an unsaved place."""
    coming_back = {_blob(entry.new) for entry in entries if entry.action in WRITING}
    reason = "it was moved here, and may be the only copy; name the path to remove it"
    moved = (
        entry.path
        for entry in entries
        if entry.action == "remove"
        and entry.path in suspects
        and _blob(entry.old) not in coming_back
        and _is_older(root, entry.path, moment)
    )
    return _spared(entries, dict.fromkeys(moved, reason))


def _lost_by(alignment: Alignment, step: Call, own: list[Move], *, replaces: bool) -> set[str]:
    """What the step deleted, or moved away, with no saved copy.

    With `replaces` it wrote over a file, which scripts do by way of a temporary one.
    """
    lost = {
        move.path.rstrip("/")
        for move in own
        if isinstance(move.before, Unknown) and move.after is None
    }
    for path in _taken_by(step):
        inside = step.workspace.relative(os.path.expanduser(path), step.session.cwd)
        if inside is None:
            if not (replaces and is_temporary(path)):
                lost.add(path)
        elif not any(matches(inside, move.path) for move in own) and alignment.lacked(step, inside):
            lost.add(inside)
    return lost


def _taken_by(step: Call) -> Iterator[str]:
    yield from (change.path for change in step.effects.changes if change.action == "delete")
    for run in step.effects.runs:
        if not _REMOVING_OPTIONS.isdisjoint(run.arguments):
            folder = step.folder(run.folder)
            named = (
                paths.locate(step.session.cwd, folder, word) for word in operands(run.arguments)
            )
            yield from filter(paths.is_absolute, named)


def _written_by(steps: list[Call]) -> set[str]:
    """The paths that the steps wrote themselves, other than by moving something there."""
    return {
        change.path
        for step in steps
        for change in step.effects.changes
        if change.action == "add"
        if change.run is None or step.effects.runs[change.run].program not in program_kinds.MOVERS
    }


def _made_from(lost: str, step: Call, made: list[Move], *, is_the_loser: bool) -> Iterator[Move]:
    """The files written by a program that was given `lost`, or by a script that made it vanish."""
    name = next((part for part in reversed(lost.split("/")) if not is_glob(part)), lost)
    given = [run for run in step.effects.runs if _was_given(step, run, lost, name)]
    unexplained = is_the_loser and not given and not step.is_bounded
    written = [
        path
        for run in given
        if run.program not in program_kinds.REMOVERS
        for path in step.reach_of(run)
    ]
    for move in made:
        is_written = any(path == "." or matches(path, move.path) for path in written)
        if isinstance(move.after, Version) and (is_written or (unexplained and not move.before)):
            yield move


def _was_given(step: Call, run: Invocation, lost: str, name: str) -> bool:
    if os.path.isabs(lost) or lost.startswith(("~", "$")):
        base = os.path.basename(lost)
        return any(base in word or name in word for word in run.arguments)
    return any(matches(path, lost) or matches(lost, path) for path in step.reach_of(run))


def _moved_in(root: str, step: Call, own: list[Move]) -> Iterator[Move]:
    """The moves that the line does not spell out, as by `xargs` or a script."""
    if step.start and not step.is_bounded and _SPEAKS_OF_MOVING.search(step.event.text):
        yield from (move for move in own if move.after and _is_older(root, move.path, step.start))


def _followed(moves: list[Move], sources: dict[Move, str], saved: set[str]) -> dict[str, str]:
    """The source of each path that holds such content, through later edits and moves."""
    of_path: dict[str, str] = {}
    of_blob: dict[str, str] = {}
    for move in sorted(moves, key=lambda move: move.time):
        blob = _blob(move.after)
        direct = sources.get(move) if blob not in saved else None
        source = direct or of_path.get(move.path) or of_blob.get(blob)
        if source and blob:
            of_path[move.path] = source
            if blob != _EMPTY:
                of_blob[blob] = source
        else:
            of_path.pop(move.path, None)
    return of_path


def _with_no_way_back(entries: list[FilePlan], moves: list[Move]) -> dict[str, str]:
    """A moved file stays if something else has taken its old place."""
    stuck = {entry.path for entry in entries if entry.action == "leave"}
    origins = {
        _blob(move.before): move.path for move in moves if move.path in stuck and not move.after
    }
    return {
        entry.path: f"it was moved from {origins[_blob(entry.old)]}, where it cannot go back"
        for entry in entries
        if entry.action == "remove" and _blob(entry.old) in origins.keys() - {"", _EMPTY}
    }


def _spared(entries: list[FilePlan], reasons: dict[str, str]) -> list[FilePlan]:
    return [
        left(entry, reasons[entry.path])
        if entry.path in reasons and entry.action in WRITING and entry.old
        else entry
        for entry in entries
    ]


def _is_older(root: str, path: str, moment: float) -> bool:
    try:
        return os.lstat(os.path.join(root, path)).st_mtime < moment - _CLOCK_SLACK_SECONDS
    except OSError:
        debug.log_unless_missing()
        return False


def _blob(version: objects.Known) -> str:
    return version.blob if isinstance(version, Version) else ""
