"""Which changes take away what a check proved."""

import re
from collections.abc import Container

from sessions.effects.arguments import UNKNOWN, has_flag
from sessions.effects.file_kinds import is_code, language_of
from sessions.effects.program_kinds import EDITORS
from sessions.effects.step import Change, Effects
from sessions.ledger.evidence.file_activity import Work

_MERGING = frozenset({"pull", "merge", "rebase", "cherry-pick"})
_MERGED = re.compile(r"(?m)^(?:Auto-merging |CONFLICT \(.*\): Merge conflict in )(.+)$")
# The list of files under git's word on a merge, or the end of that list where `tail` cut off the
# rest.
_SUMMARY = re.compile(
    r"(?m)(?:^(Fast-forward|Merge made by ).*\n|\A)((?: ?\S.* \| +(?:\d+|Bin) .*\n)+)"
)
_SWITCHED = re.compile(r"Updating files: |Previous HEAD position was ")


def changes_code(change: Change, effects: Effects, work: Work) -> bool:
    """Clearing away a file that the session itself made changes nothing that matters."""
    if change.cosmetic or not is_code(change.path):
        return False
    if (
        change.action == "delete"
        and change.path in work.created
        and not _was_moved(change, effects)
    ):
        return False
    if change.run is None:
        return change.certain
    run = effects.runs[change.run]
    if language_of(change.path):
        return not change.path.startswith(UNKNOWN)
    if run.program in EDITORS and change.action == "update":
        return not change.path.startswith(UNKNOWN) or change.path == UNKNOWN
    if change.action == "delete":
        return (
            change.certain and has_flag(run.arguments, "r", "-Recurse") and "." not in change.path
        )
    # Restoring a file that the session never edited takes back what a tool did to it.
    if run.program == "git":
        return change.certain and (change.action != "update" or change.path in work.files)
    # Any other file is mostly a program's output, unless the line spells out what goes into it.
    return change.certain and bool(run.stdin)


def brought_in(verb: str, output: str, own: Container[str]) -> list[str]:
    """The code that a pull, a merge or a switch changed, by git's output.

    `own` holds the files the session changed.
    """
    if verb in ("checkout", "switch"):
        return ["."] if _SWITCHED.search(output) else []
    if verb not in _MERGING:
        return []
    found = _MERGED.findall(output)
    for how, summary in _SUMMARY.findall(output[:20_000]):
        listed = [line.partition(" | ")[0].strip().rstrip("}") for line in summary.splitlines()]
        # After its branch has been merged, a fast-forward brings the session's own work back.
        found += [path for path in listed if how.startswith("Merge") or path not in own]
    return [path for path in found if is_code(path)]


def _was_moved(change: Change, effects: Effects) -> bool:
    return any(other.action == "add" and other.run == change.run for other in effects.changes)
