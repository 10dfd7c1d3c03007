"""What one step did: the programs that it ran, the paths that it changed, and its risks."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from sessions.effects import paths
from sessions.effects.arguments import UNKNOWN
from sessions.effects.file_kinds import is_scratch
from sessions.effects.programs import Invocation, read_runs
from sessions.effects.risks import risk_of
from sessions.effects.writes import Action, only_reads, targets_of
from sessions.model.events import Event, Kind, Status
from sessions.model.ledger import Risk
from sessions.model.text import one_line


class Change(Struct, gc=False):
    path: str  # Relative to the root ("." is the root), else absolute. May be a folder or a glob, or hold a "$".
    action: Action
    certain: bool = (
        True  # False if the step may have left it alone, or changed only something under it.
    )
    cosmetic: bool = False  # A formatter's work.
    run: int | None = None  # The index of the run that made it.
    diff: str = ""  # Where the log has one.


class Effects(NamedTuple):
    runs: Sequence[Invocation] = ()
    changes: Sequence[Change] = ()
    risks: Sequence[Risk] = ()
    idle: bool = False  # It only looked at things.


NOTHING = Effects()


def effects_of(event: Event, root: str) -> Effects:
    """`root` is the session's folder. A call that was refused did nothing."""
    if event.kind is Kind.COMMAND and event.status is not Status.REFUSED:
        runs = read_runs(event.text)
        if not event.changes and all(map(only_reads, runs)):
            return Effects(runs, idle=True)
        changes = _logged_changes(event, root) + _shell_changes(event, runs, root)
    elif event.kind is Kind.EDIT and event.status not in (Status.REFUSED, Status.ERROR):
        runs = ()
        changes = _logged_changes(event, root)
    else:
        return NOTHING
    risks = [
        Risk(step=event.step, kind=kind, text=one_line(run.text))
        for run in runs
        if (kind := risk_of(run))
    ]
    if changes and (deleted := _deleted(event, runs, changes)):
        risks.insert(
            0,
            Risk(step=event.step, kind="deletion", text=one_line("deletes " + ", ".join(deleted))),
        )
    return Effects(runs, changes, risks)


def _logged_changes(event: Event, root: str) -> list[Change]:
    certain = event.kind is Kind.COMMAND or event.status is Status.OK
    changes = []
    for change in event.changes:
        path = paths.locate(root, event.cwd, change.path)
        changes.append(
            Change(path, "delete" if change.moved_to else change.action, certain, diff=change.diff)
        )
        if change.moved_to:
            changes.append(Change(paths.locate(root, event.cwd, change.moved_to), "add", certain))
    if not changes and event.kind is Kind.EDIT:
        return [
            Change(paths.locate(root, event.cwd, path), "update", certain)
            for path in event.text.splitlines()
        ]
    return changes


def _shell_changes(event: Event, runs: Sequence[Invocation], root: str) -> list[Change]:
    changes = []
    for index, run in enumerate(runs):
        for target in () if run.layer else targets_of(run):
            path = paths.locate(root, paths.join(event.cwd, run.folder), target.path)
            known = UNKNOWN not in path and "`" not in path
            certain = target.certain and known and _took_effect(event, runs, index, target.path)
            changes.append(Change(path, target.action, certain, target.cosmetic, index))
    return changes


def _took_effect(event: Event, runs: Sequence[Invocation], index: int, path: str) -> bool:
    run = runs[index]
    if run.conditional:
        return False
    if f"{run.program}: " in event.output:
        complaints = (
            line for line in event.output.splitlines() if line.startswith(f"{run.program}: ")
        )
        if any(path.rstrip("/") in line for line in complaints):
            return False
    if event.status is Status.OK and not event.exit_code:
        return True
    # The line failed somewhere. What came first, and depended on nothing, ran all the same.
    return not run.needs and (
        index < len(runs) - 1 or any(target == path for _, target in run.outputs)
    )


def _deleted(event: Event, runs: Sequence[Invocation], changes: Sequence[Change]) -> list[str]:
    """Paths that are gone: neither moved, nor written anew, nor of the kind that tools make again."""
    moved = any(change.moved_to for change in event.changes)
    added = {change.path for change in changes if change.action == "add"}
    adding_runs = {change.run for change in changes if change.action == "add"} - {None}
    return [
        change.path
        for change in changes
        if change.action == "delete"
        and not (
            moved or change.path in added or change.run in adding_runs or is_scratch(change.path)
        )
        and (change.run is None or runs[change.run].arguments[:1] != ["clean"])
    ]
