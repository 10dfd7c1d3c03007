"""The only code that writes to the user's repository. It adds a worktree and a branch."""

import os
import subprocess
import tempfile
from collections.abc import Iterable

from sessions import debug, git
from sessions.checkpoints.checkout import check_out
from sessions.checkpoints.ignore import GENERATED
from sessions.checkpoints.model import WorkspaceState
from sessions.checkpoints.store import Store
from sessions.repository import Repository

_ANY_STATUS = range(256)


def is_branch_name(repository: Repository, name: str) -> bool:
    if name.startswith("-") or name == "HEAD" or "\0" in name:
        return False
    checked = _git(repository.root, "check-ref-format", f"refs/heads/{name}", accept=_ANY_STATUS)
    return not checked.returncode


def has_branch(repository: Repository, name: str) -> bool:
    return bool(repository.resolve(f"refs/heads/{name}"))


def add(store: Store, state: WorkspaceState, *, base: str, folder: str, branch: str) -> None:
    """The branch is at `base`, and the files are those of `state`: uncommitted work stays so."""
    _git(store.root, "branch", "--no-track", branch, base)
    try:
        _git(store.root, "worktree", "add", "--no-checkout", folder, branch)
    except BaseException:
        _git(store.root, "branch", "-D", branch, accept=_ANY_STATUS)
        raise
    try:
        _fill(store, state, folder)
    except BaseException:
        remove(store.root, folder, branch)
        raise


def remove(root: str, folder: str, branch: str) -> None:
    """Take back a fork that could not be finished."""
    _git(root, "worktree", "remove", "--force", folder, accept=_ANY_STATUS)
    _git(root, "branch", "-D", branch, accept=_ANY_STATUS)


def _fill(store: Store, state: WorkspaceState, folder: str) -> None:
    with tempfile.TemporaryDirectory(prefix="sessions-fork-") as scratch:
        check_out(store, state, folder, os.path.join(scratch, "index"))
    _git(folder, "read-tree", "HEAD")
    # Of these, a checkpoint holds only the files that a step had named: half an installation.
    installed = [path for path in state.manifest.unknown if path.endswith(GENERATED)]
    if installed:
        _git(folder, "clean", "-qfdx", "--", *(f":(literal){path}" for path in installed))
    # A tracked file that was too large to save would look deleted, so the commit's copy stands in.
    missing = git.split(_git(folder, "ls-files", "-z", "--deleted").stdout)
    unsaved = [path for path in missing if state.manifest.lacking(path)]
    if unsaved:
        with debug.suppress(git.GitError):  # Such as a large-file filter with no network.
            _git(folder, "checkout-index", "-z", "--stdin", stdin=git.joined(unsaved))


def _git(
    folder: str, *arguments: str, stdin: bytes = b"", accept: Iterable[int] = (0,)
) -> subprocess.CompletedProcess[bytes]:
    return git.run(arguments, folder, git.environment(), stdin, accept=accept)
