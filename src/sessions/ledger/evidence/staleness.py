"""Which changes take away what a check proved."""

from collections.abc import Container

from sessions.ledger.evidence.effects import Change, Effects
from sessions.ledger.evidence.files import is_code, language_of
from sessions.ledger.shell.words import UNKNOWN, has_flag

_EDITORS = frozenset({"sed", "gsed", "perl", "find"})


def changes_code(change: Change, effects: Effects, created: Container[str]) -> bool:
    """`created` holds the files that the session itself made: clearing those away changes nothing that matters."""
    if change.cosmetic or not is_code(change.path):
        return False
    if change.action == "delete" and change.path in created and not _was_moved(change, effects):
        return False
    if change.run is None:
        return change.certain
    run = effects.runs[change.run]
    if language_of(change.path):
        return not change.path.startswith(UNKNOWN)
    if run.program in _EDITORS and change.action == "update":
        return not change.path.startswith(UNKNOWN) or change.path == UNKNOWN
    if change.action == "delete":
        return change.certain and has_flag(run.arguments, "r", "-Recurse") and "." not in change.path
    # Any other file is mostly a program's output, unless the line spells out what goes into it.
    return change.certain and (bool(run.stdin) or run.program == "git")


def _was_moved(change: Change, effects: Effects) -> bool:
    return any(other.action == "add" and other.run == change.run for other in effects.changes)
