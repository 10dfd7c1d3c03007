"""Takes snapshots. One that fails is an error, and never falls back on the previous tree."""

import os
import time
from collections.abc import Collection
from typing import NamedTuple

from sessions import atomic, debug, git, renames
from sessions.checkpoints import catalog, files, git_status, ignore
from sessions.checkpoints.model import (
    UNSTORABLE,
    Checkpoint,
    Kind,
    Manifest,
    Wanted,
    WorkspaceState,
)
from sessions.checkpoints.selection import Selection
from sessions.checkpoints.store import LAST_PARTIAL, PRUNING_LOCK, Store
from sessions.repository import Repository

LARGE_INDEX_BYTES = 300_000  # About 4,000 files. Below that, a scan takes a few milliseconds.
_FRESH_SECONDS = 300
_PRUNING_PATIENCE_SECONDS = 1.0
_TRIES = 3  # For a file that vanishes or changes while git reads it.
_MAX_ARGUMENT_CHARS = 16_000
_NOTHING = Wanted()


class Label(NamedTuple):
    """What a checkpoint is listed with."""

    kind: Kind
    session: str = ""
    call: str = ""
    paths: Collection[str] = ()
    message: str = ""


class _Last(NamedTuple):
    state: WorkspaceState
    guests: list[str]


def take(
    store: Store,
    kind: Kind,
    wanted: Wanted = _NOTHING,
    *,
    session: str = "",
    call: str = "",
    message: str = "",
) -> tuple[Checkpoint, WorkspaceState]:
    """Save the workspace as it is, and list that as a checkpoint."""
    return take_whole(store, Label(kind, session, call, message=message), wanted)


def take_whole(store: Store, label: Label, wanted: Wanted) -> tuple[Checkpoint, WorkspaceState]:
    with store.locked():
        started = time.time()
        state = capture(store, wanted)
        return _listed(store, label, started, state, partial=False), state


def take_partial(store: Store, label: Label, wanted: Wanted) -> Checkpoint:
    """Read only the wanted files. It can be done while another process holds the store."""
    from sessions.checkpoints import overlay

    # Only pruning could remove what this writes before it is listed.
    with files.locked(store.path(PRUNING_LOCK), store.deadline, _PRUNING_PATIENCE_SECONDS):
        started = time.time()
        base = latest(store)
        if not base.tree:
            raise files.BusyError
        state = overlay.capture(store, base, wanted)
        atomic.write(store.path(LAST_PARTIAL), files.encode(_Last(state, [])))
        return _listed(store, label, started, state, partial=True)


def can_skip_scan(store: Store, wanted: Wanted) -> bool:
    """Whether the tree is large, was scanned a short while ago, and keeps its ignore rules."""
    if any(path.endswith(".gitignore") for path in wanted.files) or not latest(store).tree:
        return False
    with os.scandir(store.folder) as entries:
        sizes = [entry.stat().st_size for entry in entries if "index" in entry.name]
    scanned = os.path.getmtime(store.path("last.json"))
    return max(sizes, default=0) > LARGE_INDEX_BYTES and time.time() - scanned < _FRESH_SECONDS


def latest(store: Store) -> WorkspaceState:
    """The newest state that was saved. It has no tree if there is none."""
    partial = _recall(store, LAST_PARTIAL).state
    return partial if partial.tree else _recall(store, "last.json").state


def capture(store: Store, wanted: Wanted = _NOTHING) -> WorkspaceState:
    """Save the workspace without listing it. Pruning may then remove it."""
    with store.locked():
        for _ in range(_TRIES):
            try:
                return _capture(store, wanted)
            except git.GitError as error:
                debug.log_error()
                files.remove(store.path("index.lock"))
                if "No space left" in str(error):
                    raise

        from sessions.checkpoints.repair import repair

        repair(store)
        try:
            return _capture(store, wanted)
        except git.GitError as error:
            raise git.GitError(f"{error}\nNo checkpoint was taken.") from None


def _listed(
    store: Store, label: Label, started: float, state: WorkspaceState, *, partial: bool
) -> Checkpoint:
    finished = time.time()
    head = Repository(store.root, store.deadline).head_if_readable()
    checkpoint = Checkpoint(
        id=catalog.new_id(),
        kind=label.kind,
        started=started,
        time=finished,
        commit=state.commit,
        tree=state.tree,
        session=label.session,
        call=label.call,
        paths=list(label.paths),
        message=label.message,
        head=head.commit,
        branch=head.branch,
        operation=head.operation,
        partial=partial,
    )
    catalog.append(store, checkpoint)
    return checkpoint


def _capture(store: Store, wanted: Wanted) -> WorkspaceState:
    last = _recall(store, "last.json")
    if store.primed and not last.state.commit:  # The index is of no use without its manifest.
        store.forget_index()
    repository = Repository(store.root, store.deadline)
    known, rules_changed = ignore.current(store, repository)
    git_status.drop(store, last.guests)
    scan = git_status.scan(store)
    if last.state.commit and (
        rules_changed or any(path.endswith(".gitignore") for path in scan.changed)
    ):
        known, _ = ignore.reread(store, repository)
        git_status.drop_ignored(store)
        scan = git_status.scan(store)

    selection = Selection(store, last.state.manifest)
    selection.choose(scan, known.tracked, wanted)
    _update_index(store, selection)
    manifest = selection.manifest(scan)

    on_last = files.read(store.path("HEAD")).decode().strip() == last.state.commit
    untouched = on_last and not (scan.changed or scan.dropped or selection.save or selection.drop)
    tree = last.state.tree if untouched else store.text("write-tree")
    message = files.encode(manifest._asdict())
    same_manifest = message == files.encode(last.state.manifest._asdict())
    if on_last and tree == last.state.tree and same_manifest:
        state = last.state
    else:
        state = WorkspaceState(store.text("commit-tree", tree, stdin=message), tree, manifest)
        store.keep(state.commit)
    if state is not last.state or selection.guests != last.guests:
        atomic.write(store.path("last.json"), files.encode(_Last(state, selection.guests)))
        atomic.write(store.path("HEAD"), f"{state.commit}\n".encode())
    os.utime(store.path("last.json"))
    files.remove(store.path(LAST_PARTIAL))
    renames.remember(store.folder, store.root)
    return state


def _update_index(store: Store, selection: Selection) -> None:
    """Update git's index, with one process if possible: each writes the whole index."""
    dropping = [f"./{path}" for path in selection.drop]
    if not selection.save or sum(map(len, dropping)) > _MAX_ARGUMENT_CHARS:
        git_status.drop(store, selection.drop)
        dropping = []
    if selection.save:
        adding = ("--no-force-remove", "--add", "--remove", "--replace", "-z", "--stdin")
        done = store.git(
            "update-index", "--force-remove", *dropping, *adding, stdin=git.joined(selection.save)
        )
        if warnings := os.fsdecode(done.stderr):
            for path in [path for path in selection.save if f"Ignoring path {path}\n" in warnings]:
                selection.skip(path, UNSTORABLE)


def _recall(store: Store, name: str) -> _Last:
    try:
        (commit, tree, manifest), guests = files.read_json(store.path(name))
        return _Last(WorkspaceState(commit, tree, Manifest(*manifest)), guests)
    except (TypeError, ValueError):
        return _Last(WorkspaceState("", "", Manifest()), [])
