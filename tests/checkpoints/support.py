"""A scratch project, and a stand-in for an agent that works in it."""

import os
import stat
import subprocess
import time
from contextlib import contextmanager

from sessions.checkpoints import from_hooks, snapshot
from sessions.checkpoints.read_only import cannot_write
from sessions.checkpoints.store import Store
from sessions.model.events import Event, FileChange, Kind, Status
from sessions.rewind import build_plan, steps
from sessions.rewind.alignment import Alignment
from sessions.rewind.carry_out import carry_out
from sessions.store.history import History
from tests.support import stored

IDENTITY = (
    "-c",
    "user.name=Pat",
    "-c",
    "user.email=pat@example.invalid",
    "-c",
    "init.defaultBranch=main",
)


def tree_of(root, skip=(".git",)):
    """Every file's bytes and permissions, and every link's target."""
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in skip]
        for name in (name for name in folders + names if name not in skip):
            path = os.path.join(folder, name)
            mode = os.lstat(path).st_mode
            if stat.S_ISLNK(mode):
                found[os.path.relpath(path, root)] = (os.fsencode(os.readlink(path)), "link")
            elif stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    found[os.path.relpath(path, root)] = (file.read(), stat.S_IMODE(mode))
    return found


def actions(plan):
    return {entry.path: entry.action for entry in plan.entries}


def entry_for(plan, path):
    return next(entry for entry in plan.entries if entry.path == path)


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, path):
        return self.root / path

    @property
    def store(self):
        return Store.holding(str(self.root))

    def write(self, files):
        for name, content in files.items():
            (self / name).parent.mkdir(parents=True, exist_ok=True)
            (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self / name).read_bytes().decode()

    def tree(self):
        return tree_of(self.root)

    def git(self, *words, check=True):
        return subprocess.run(
            ["git", *IDENTITY, *words], cwd=self.root, capture_output=True, check=check
        ).stdout.decode()

    def sh(self, line):
        return subprocess.run(["bash", "-c", line], cwd=self.root, capture_output=True).returncode

    def commit(self, files=None, message="Work"):
        self.write(files or {})
        if not (self / ".git").exists():
            self.git("init", "--template=")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)

    def worktree(self, path, branch="feature"):
        self.git("worktree", "add", "-b", branch, str(path))
        return Project((self / path).resolve())

    def checkpoint(self, kind="manual"):
        return snapshot.take(self.store, kind)[0]

    def plan_to(self, checkpoint, *paths, any_size=False):
        return build_plan.plan_to(self.store, checkpoint, build_plan.Scope(paths, any_size))

    def rewind_to(self, checkpoint, *paths, any_size=False):
        return self.carry_out(self.plan_to(checkpoint, *paths, any_size=any_size))

    def undo(self):
        return self.carry_out(build_plan.plan_undo(self.store))

    def carry_out(self, plan):
        return carry_out(History(), plan)


class Agent:
    """Runs steps for real and logs them. With `hooks`, it takes checkpoints as hooks do."""

    def __init__(self, project, session="s1", hooks=True, **info):
        self.project = project
        self.here = project  # Where it stands now.
        self.id = session
        self.hooks = hooks
        self.info = info
        self.history = History()
        self.calls = 0
        self.reported_id = info.get("parent", session)
        if hooks and not project.store.primed:
            project.checkpoint("start")
        self.log(Event(f"{session}-prompt", Kind.PROMPT, "Get to work", time=time.time()))

    @property
    def session(self):
        return self.history.find(self.id)

    @property
    def alignment(self):
        return Alignment(self.history, self.session)

    def log(self, event):
        stored([event], self.id, history=self.history, cwd=str(self.project.root), **self.info)
        return self.session.steps

    def move_to(self, project):
        self.here = project
        if self.hooks:
            project.checkpoint("start")

    def hook(self, key, when, **named):
        if self.hooks and not cannot_write(named.get("command", "")):
            folder = str(self.here.root)
            from_hooks.at_step(
                folder, self.reported_id, key, when, deadline=time.monotonic() + 60, **named
            )

    @contextmanager
    def running(self, command="", paths=(), after=True):
        self.calls += 1
        event = Event(
            f"{self.id}-{self.calls}", Kind.EDIT if paths else Kind.COMMAND, time=time.time()
        )
        event.text = command or "\n".join(paths)
        event.cwd = "" if self.here is self.project else str(self.here.root)
        event.changes = [FileChange(path) for path in paths]
        self.hook(event.key, "before", paths=paths, command=command)
        yield event
        if after:
            self.hook(event.key, "after", paths=paths, command=command)
        event.ended = time.time()
        self.log(event)

    def shell(self, command):
        with self.running(command) as event:
            event.exit_code = self.here.sh(command)
            event.status = Status.ERROR if event.exit_code else Status.OK
        return self.session.steps

    def edit(self, files):
        with self.running(paths=list(files)):
            self.here.write(files)
        return self.session.steps

    def plan_before(self, step, *paths):
        return steps.plan_before(self.alignment, step, build_plan.Scope(paths))

    def plan_only(self, step, *paths):
        return steps.plan_only(self.alignment, step, build_plan.Scope(paths))

    def rewind(self, step, *paths):
        return self.project.carry_out(self.plan_before(step, *paths))
