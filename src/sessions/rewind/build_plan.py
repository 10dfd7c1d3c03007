"""Makes plans. Only saved bytes are replaced, and only known absence removes a file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from sessions import debug
from sessions.checkpoints import catalog, companions, journal, objects, snapshot
from sessions.checkpoints.companions import main_file
from sessions.checkpoints.files import is_folder
from sessions.checkpoints.ignore import GENERATED
from sessions.checkpoints.journal import RewindRecord
from sessions.checkpoints.model import (
    IGNORED,
    LINK,
    TOO_LARGE,
    Checkpoint,
    Manifest,
    Unknown,
    Wanted,
    WorkspaceState,
    folders_above,
)
from sessions.checkpoints.objects import Known, Listing
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.projects import contains, under
from sessions.repository import Head, Repository
from sessions.rewind import apply, unsaved
from sessions.rewind.cautions import about_repository, about_running_agents
from sessions.rewind.model import WRITING, Action, FilePlan, Plan, left, plan_of
from sessions.rewind.reverse import Move, reverse
from sessions.rewind.swap import obstacle
from sessions.rewind.together import keep_together


class Scope(NamedTuple):
    paths: Sequence[str] = ()  # Files and folders, relative to the root. Empty means all.
    any_size: bool = False  # Save files over the size limit, so that they may be replaced.

    def names(self, path: str) -> bool:
        """To name a database is to name its log too."""
        if any(named == "." or f"{path}/".startswith(f"{named}/") for named in self.paths):
            return True
        return companions.is_named_like_a_database(path) and main_file(path) in self.paths

    def covers(self, path: str) -> bool:
        return not self.paths or self.names(path)

    def moved(self, root: str, other_root: str) -> "Scope | None":
        """The same scope, seen from another work tree. None if none of it lies there."""
        if not self.paths:
            return self
        paths = []
        for path in self.paths:
            whole = os.path.normpath(os.path.join(root, path))
            paths.append("." if contains(whole, other_root) else under(other_root, whole))
        inside = list(filter(None, paths))
        return Scope(inside, self.any_size) if inside else None


EVERYTHING = Scope()


def plan_to(store: Store, target: Checkpoint, scope: Scope = EVERYTHING) -> Plan:
    """Make the whole tree, or the paths in `scope`, what it was at a checkpoint."""
    with store.locked():
        refuse_if_unfinished(store)
        first_look = snapshot.capture(store)
        wanted = objects.state(store, target.commit)
        paths = filter(scope.covers, objects.difference(store, first_look, wanted))
        now = snapshot.capture(store, Wanted(list(paths), any_size=scope.any_size))
        entries = [
            _to_version(path, present, saved, wanted)
            for path, (present, saved) in objects.difference(store, now, wanted).items()
            if scope.covers(path)
        ]
        if target.partial:
            entries = _less_unread_changes(store, target, entries)
        entries = keep_together(store, entries, Listing(store, now))
    listed = {entry.path for entry in entries}
    lost = unsaved.lost_since(store.root, wanted.manifest, now.manifest)
    told = listed | {entry.path for entry in lost}
    lost += unsaved.changed_since(store.root, target.time, now.manifest, told)
    entries += [
        entry for entry in lost if entry.path not in listed and scope.covers(entry.path.rstrip("/"))
    ]
    plan = Plan(store, f"Rewind to checkpoint {target.id}", entries, any_size=scope.any_size)
    head = Head(target.head, target.branch, target.operation)
    return checked(plan, now.manifest, wanted.manifest, head)


def _less_unread_changes(
    store: Store, target: Checkpoint, entries: list[FilePlan]
) -> list[FilePlan]:
    """A partial checkpoint lacks what was changed, by no step, since the scan before it."""
    later = [saved for saved in catalog.checkpoints(store) if saved.time >= target.time]
    unscanned = list(takewhile(lambda saved: saved.partial, later))
    scan = next((saved for saved in later if not saved.partial), None)
    unread = objects.difference(
        store,
        objects.state(store, unscanned[-1].commit),
        objects.state(store, scan.commit) if scan else snapshot.capture(store),
    )
    kept = []
    for entry in entries:
        if entry.path not in unread or entry.path in target.paths:
            kept.append(entry)
        elif not entry.old or unsaved.has_changed(f"{store.root}/{entry.path}", target.started):
            kept.append(replace(entry, grade="approximate"))
    return kept


def plan_undo(store: Store, record: RewindRecord | None = None) -> Plan:
    """The inverse of `record`: by default, an interrupted rewind or else the last that stands."""
    record = record or journal.unfinished(store) or next(reversed(journal.standing(store)), None)
    if record is None:
        raise SessionsError(f"There is no rewind to undo in {store.root}.")
    with store.locked():
        record = journal.load(store, record.id)
        operations = {operation.path: operation for operation in record.operations}
        if record.status == "started":
            for unreached in apply.settle(store, record):
                del operations[unreached.path]
        safeties = (saved for saved in catalog.checkpoints(store) if saved.id == record.safety)
        origin = next((saved.commit for saved in safeties), "")
        moves = [Move(path, done.old, done.new, origin=origin) for path, done in operations.items()]
        entries, now = reversed_entries(store, moves, Scope(any_size=True))
        entries = keep_together(store, entries, now)
    entries = [
        _as_found(entry, operations[entry.path].old_permissions, record) for entry in entries
    ]
    title = f"Undo: {record.title}"
    entries = _unobstructed(store.root, entries)
    return Plan(store, title, entries, about_running_agents(store), undoes=record.id, any_size=True)


def plan_rest(store: Store, record: RewindRecord) -> Plan:
    """What finishing an interrupted rewind does. It is for showing: `finish` carries it out."""
    return Plan(
        store, f"Finish: {record.title}", [plan_of(operation) for operation in record.operations]
    )


def refuse_if_unfinished(store: Store) -> None:
    if record := journal.unfinished(store):
        raise apply.UnfinishedError(record)


def reversed_entries(
    store: Store, moves: Iterable[Move], scope: Scope
) -> tuple[list[FilePlan], Listing]:
    """What taking back `moves` does to each path, and the files as they are now."""
    by_path: dict[str, list[Move]] = {}
    for move in moves:
        if scope.covers(move.path):
            by_path.setdefault(move.path, []).append(move)
    # A folder is here only to be listed as gone.
    wanted = [path for path in by_path if not path.endswith("/")]
    now = Listing(store, snapshot.capture(store, Wanted(wanted, any_size=scope.any_size)))
    entries = []
    for path, chain in by_path.items():
        present = None if path.endswith("/") else now[path]
        sure = [move for move in chain if not move.doubt or scope.names(path)]
        if isinstance(present, Unknown):
            entries.append(_unsaved_now(path, present))
        elif entry := reverse(store, sure or chain, present):
            entries.append(
                entry if sure else left(entry, f"{chain[-1].doubt}; name the path to take it back")
            )
    return entries, now


def unsaved_then(unknown: Unknown) -> Unknown:
    return Unknown(f"it was not saved then: {unknown.reason}")


def checked(plan: Plan, now: Manifest, then: Manifest | None, head: Head) -> Plan:
    """The plan less what the workspace's layout forbids, and with its warnings."""
    root = plan.store.root
    known = then.repositories if then else ()
    entries = _unobstructed(
        root, [_sparing_repositories(root, entry, known) for entry in plan.entries]
    )
    present = Repository(root).head_if_readable()
    warnings = [
        *plan.warnings,
        *about_running_agents(plan.store),
        *about_repository(root, head, present),
    ]
    changed = (entry.path for entry in entries if entry.action in WRITING)
    under_new_rules = tuple(
        path.removesuffix(".gitignore") for path in changed if path.endswith(".gitignore")
    )
    for folder, reason in now.unknown.items():
        exposed = (
            reason == IGNORED
            and folder.startswith(under_new_rules)
            and not folder.endswith(GENERATED)
        )
        if exposed and not (then and then.lacking(folder)):
            warnings.append(
                f"{folder} stays, but may no longer be ignored once .gitignore is rewound."
            )
    other_branch = bool(head.branch and present != Head() and head.branch != present.branch)
    return replace(
        plan, entries=entries, warnings=list(dict.fromkeys(warnings)), other_branch=other_branch
    )


def _to_version(path: str, present: Known, saved: Known, state: WorkspaceState) -> FilePlan:
    if isinstance(present, Unknown):
        return _unsaved_now(path, present)
    if isinstance(saved, Unknown):
        return FilePlan(path, "leave", present, reason=unsaved_then(saved).reason)
    permissions = None if present and present.mode != LINK else state.manifest.permissions.get(path)
    action: Action = "restore" if saved else "remove"
    return FilePlan(path, action, present, saved, permissions=permissions, origin=state.commit)


def _unsaved_now(path: str, present: Unknown) -> FilePlan:
    offer = "; --save-large saves it anyway" if present.reason == TOO_LARGE else ""
    return FilePlan(path, "leave", reason=f"it cannot be saved first: {present.reason}{offer}")


def _as_found(entry: FilePlan, permissions: int | None, record: RewindRecord) -> FilePlan:
    if entry.action == "leave":
        return left(entry, f"{entry.reason}; checkpoint {record.safety} has it as it was")
    return replace(entry, permissions=permissions)


def _sparing_repositories(root: str, entry: FilePlan, known: Sequence[str]) -> FilePlan:
    if entry.action == "remove":
        for folder in folders_above(entry.path):
            if folder not in known and os.path.lexists(os.path.join(root, folder, ".git")):
                return left(entry, f"{folder} is a repository that appeared since")
    return entry


def _unobstructed(root: str, entries: list[FilePlan]) -> list[FilePlan]:
    removed = {entry.path for entry in entries if entry.action == "remove"}
    placed = {entry.path for entry in entries if entry.action == "restore"}

    def check(entry: FilePlan) -> FilePlan:
        if entry.action != "restore":
            return entry
        blocker = obstacle(root, entry.path)
        if blocker and blocker not in removed:
            return left(entry, f"{blocker} is not a folder")
        if clash := next(
            (folder for folder in folders_above(entry.path) if folder[:-1] in placed), None
        ):
            return left(entry, f"{clash[:-1]} comes back as a file")
        if not blocker and not _empties(root, entry.path, removed):
            return left(entry, "a folder with other files is in its place")
        return entry

    return sorted(map(check, entries), key=lambda entry: entry.path)


def _empties(root: str, path: str, removed: set[str]) -> bool:
    """Whether no file will be left under `path`, should it be a folder."""
    full = os.path.join(root, path)
    if not is_folder(full):
        return True
    try:
        inside = [f"{path}/{name}" for name in os.listdir(full)]
    except OSError:
        debug.log_unless_missing()
        return False
    return all(
        _empties(root, child, removed) if is_folder(f"{root}/{child}") else child in removed
        for child in inside
    )
