"""Works out a fork, and finds every reason against it before anything is written."""

import os
import shlex
from dataclasses import dataclass
from itertools import count

from sessions.checkpoints import objects
from sessions.checkpoints.ignore import GENERATED
from sessions.checkpoints.model import WorkspaceState
from sessions.checkpoints.store import Store
from sessions.errors import SessionsError
from sessions.executables import find_program
from sessions.fork.worktree import has_branch, is_branch_name
from sessions.handoff.targets import program_of, title_of
from sessions.model.session import Session
from sessions.projects import contains, project_of
from sessions.repository import Repository
from sessions.rewind import moments
from sessions.rewind.alignment import Alignment
from sessions.rewind.steps import event_at

_ID_CHARS = 6


@dataclass(frozen=True, kw_only=True)
class ForkPlan:
    session: Session
    step: int  # The first that the fork does not have.
    agent: str
    store: Store
    state: WorkspaceState
    base: str  # The commit that the branch begins at.
    worktree: str
    folder: str  # Where in the worktree the agent starts.
    branch: str
    warnings: list[str]

    @property
    def left_out(self) -> list[str]:
        """What no checkpoint holds, less the caches that tools make again unasked."""
        unknown = self.state.manifest.unknown
        caches = tuple(name for name in GENERATED if "cache" in name)
        return sorted(path for path in unknown if not path.endswith(caches))

    @property
    def removal(self) -> str:
        """The shell line that takes the fork away again."""
        git = f"git -C {shlex.quote(self.store.root)}"
        worktree = shlex.quote(self.worktree)
        branch = shlex.quote(self.branch)
        return f"{git} worktree remove --force {worktree} && {git} branch -D {branch}"


def plan_fork(
    alignment: Alignment,
    step: int,
    *,
    agent: str = "",
    path: str | None = None,
    branch: str | None = None,
) -> ForkPlan:
    """Plan a fork at `step`. Without `agent`, the session's own agent carries on."""
    session = alignment.session
    root = alignment.store.root
    event_at(alignment, step)
    agent = agent or session.agent
    if not program_of(agent):
        raise SessionsError(
            f"We do not know how to start {title_of(agent)}. Name another agent with --to."
        )
    checkpoint = alignment.checkpoints[moments.place_before(alignment, step)]
    repository = Repository(root)
    if not os.path.isdir(root):
        raise SessionsError(
            f"{root} is gone, and a fork needs its repository. "
            "Clone it there again, or say where it is now with --workspace FOLDER."
        )
    if not repository.head().commit:
        raise SessionsError(
            f"A fork is a git worktree, and {root} has no repository with a commit. "
            f"Make one there, or use `sessions rewind --before {step}`."
        )
    warnings = []
    base = repository.resolve(checkpoint.head) if checkpoint.head else ""
    if not base:
        base = repository.head().commit
        warnings.append(
            "The commit of that time is not in the repository: the branch begins at HEAD."
        )
    worktree, branch = _names(repository, session, step, path=path, branch=branch)
    inside = os.path.relpath(alignment.workspace.folder, root)
    return ForkPlan(
        session=session,
        step=step,
        agent=agent,
        store=alignment.store,
        state=objects.state(alignment.store, checkpoint.commit),
        base=base,
        worktree=worktree,
        folder=os.path.normpath(os.path.join(worktree, inside)),
        branch=branch,
        warnings=warnings,
    )


def require_installed(agent: str) -> None:
    program = program_of(agent)
    if not find_program(program):
        raise SessionsError(
            f"{title_of(agent)} is not installed: there is no `{program}` on PATH. "
            "Nothing was made. --no-launch makes the fork without starting an agent."
        )


def _names(
    repository: Repository, session: Session, step: int, *, path: str | None, branch: str | None
) -> tuple[str, str]:
    """The folder and the branch: those that the person chose, else the first free pair."""
    if path is not None:
        path = os.path.realpath(os.path.expanduser(path))
        _check_folder(repository, path)
    if branch is not None:
        if not is_branch_name(repository, branch):
            raise SessionsError(f"{branch!r} is not a name that git allows for a branch.")
        if has_branch(repository, branch):
            raise SessionsError(f"The branch {branch} exists already. Choose another name.")
    tag = "".join(char for char in session.id if char.isascii() and char.isalnum())
    tag = tag.removeprefix("session")[:_ID_CHARS]
    for attempt in count(1):
        name = f"fork-{tag}-{step}" if attempt == 1 else f"fork-{tag}-{step}-{attempt}"
        beside = f"{_outermost(repository.root)}-{name}"
        if (path or not os.path.lexists(beside)) and (branch or not has_branch(repository, name)):
            break
    return path or beside, branch or name


def _outermost(root: str) -> str:
    """A worktree may lie inside its project, where a fork beside it would be untracked files."""
    project = project_of(root)
    return project if contains(project, root) else root


def _check_folder(repository: Repository, path: str) -> None:
    if os.path.lexists(path) and not (os.path.isdir(path) and not os.listdir(path)):
        raise SessionsError(f"{path} exists already, and was left alone. Choose another folder.")
    if contains(repository.root, path):
        inside = os.path.relpath(path, repository.root)
        if not repository.ignored([f"{inside}/file"]):
            raise SessionsError(f"{path} is inside the project, and not ignored. Choose another.")
