"""Takes snapshots. One either tells the truth or fails: it never falls back on the previous tree."""

import os
import time
from collections.abc import Sequence
from typing import NamedTuple

from sessions import atomic, git
from sessions.checkpoints import catalog, files, git_status, ignore
from sessions.checkpoints.model import UNSTORABLE, Checkpoint, Kind, Manifest, State
from sessions.checkpoints.selection import Selection, Wanted
from sessions.checkpoints.store import Store
from sessions.repository import Repository

_RETRIES = 2  # For a file that vanishes or changes while git reads it.
_MAX_ARGUMENT_CHARS = 16_000
_NOTHING = Wanted()


class _Last(NamedTuple):
    state: State
    guests: list[str]


def take(
    store: Store,
    kind: Kind,
    wanted: Wanted = _NOTHING,
    *,
    session: str = "",
    call: str = "",
    paths: Sequence[str] = (),
    message: str = "",
) -> tuple[Checkpoint, State]:
    """Save the workspace as it is, and list that as a checkpoint."""
    with store.locked():
        started = time.time()
        state = capture(store, wanted)
        now = time.time()
        head = Repository(store.root, store.deadline).head()
        checkpoint = Checkpoint(
            catalog.new_id(),
            kind,
            started,
            now,
            state.commit,
            state.tree,
            session,
            call,
            paths,
            message,
            *head,
        )
        catalog.append(store, checkpoint)
    return checkpoint, state


def capture(store: Store, wanted: Wanted = _NOTHING) -> State:
    """Save the workspace without listing it. Pruning may then remove it."""
    with store.locked():
        for _ in range(_RETRIES):
            try:
                return _capture(store, wanted)
            except git.GitError:
                files.remove(store.path("index.lock"))
        try:
            return _capture(store, wanted)
        except git.GitError as error:
            if "No space left" in str(error):
                raise
            store.forget_index()
            raise git.GitError(
                f"{error}\nNo checkpoint was taken. The next one reads every file again."
            ) from None


def _capture(store: Store, wanted: Wanted) -> State:
    last = _recall(store)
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
    if (
        on_last
        and tree == last.state.tree
        and message == files.encode(last.state.manifest._asdict())
    ):
        state = last.state
    else:
        state = State(store.text("commit-tree", tree, stdin=message), tree, manifest)
        store.keep(state.commit)
    if state is not last.state or selection.guests != last.guests:
        atomic.write(store.path("last.json"), files.encode(_Last(state, selection.guests)))
        atomic.write(store.path("HEAD"), f"{state.commit}\n".encode())
    return state


def _update_index(store: Store, selection: Selection) -> None:
    """One process where it can be, because each writes the whole index."""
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


def _recall(store: Store) -> _Last:
    saved = files.read_json(store.path("last.json"))
    if not saved:
        return _Last(State("", "", Manifest()), [])
    (commit, tree, manifest), guests = saved
    return _Last(State(commit, tree, Manifest(*manifest)), guests)
