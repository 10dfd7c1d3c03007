"""Random trees, edits, moves, rewinds, kills and undos lose no byte.

SESSIONS_SEEDS=500 runs more than the usual few.
"""

import os
import random
import shutil
import time
from contextlib import suppress

import pytest

from sessions.checkpoints import catalog, journal, objects, selection, snapshot
from sessions.checkpoints.model import Unknown
from sessions.rewind import apply, undo
from sessions.rewind.build_plan import plan_undo
from sessions.rewind.carry_out import finish
from sessions.store.history import History
from tests.checkpoints.killing import killed_at
from tests.checkpoints.support import Agent, tree_of

SEEDS = range(int(os.environ.get("SESSIONS_SEEDS", "5")))
ROUNDS = 4
NAMES = ("a", "b", "c.log", "out", "odd\n*")
PATTERNS = ("*.log", "out/", "/a", "b/*", "!c.log", "*")
MUTATIONS = {"write": 3, "edit": 3, "remove": 1, "link": 1, "large": 1, "rules": 1, "mode": 1}


def random_path(rng):
    return "/".join(rng.choices(NAMES, k=rng.choice((1, 1, 2, 2, 3))))


def clear(project, path):
    """Make way for a file at `path`, whatever is there or above it."""
    parts = path.split("/")
    for depth in range(1, len(parts) + 1):
        here = project / "/".join(parts[:depth])
        if here.is_symlink() or here.is_file():
            here.unlink()
        elif depth == len(parts) and here.is_dir():
            shutil.rmtree(here)
    (project / path).parent.mkdir(parents=True, exist_ok=True)


def mutate(project, rng, times):
    for _ in range(times):
        path = random_path(rng)
        [kind] = rng.choices(list(MUTATIONS), list(MUTATIONS.values()))
        existing = sorted(name for name, (_, mode) in project.tree().items() if mode != "link")
        if kind == "edit" and existing:
            lines = (project / (path := rng.choice(existing))).read_bytes().split(b"\n")
            lines[rng.randrange(len(lines))] = b"%d" % rng.getrandbits(32)
            project.write({path: b"\n".join(lines)})
        elif kind == "mode" and existing:
            (project / rng.choice(existing)).chmod(rng.choice((0o600, 0o644, 0o700, 0o755)))
        elif kind == "rules":
            with suppress(OSError):
                folder = rng.choice(("", "", "a/"))
                if not (project / folder).is_symlink():
                    project.write(
                        {f"{folder}.gitignore": "\n".join(rng.sample(PATTERNS, rng.randrange(3)))}
                    )
        else:
            clear(project, path)
            if kind == "link":
                (project / path).symlink_to(random_path(rng))
            elif kind == "large":
                project.write({path: rng.randbytes(600)})
            elif kind != "remove":
                project.write({path: "".join(f"{rng.getrandbits(32)}\n" for _ in range(12))})


def everything(project):
    return project.tree(), sorted(folder for folder, _, _ in os.walk(project.root))


def saved_in(project, checkpoint):
    listing = objects.Listing(project.store, objects.state(project.store, checkpoint.commit))
    contents = objects.read_all(project.store, [version.blob for version in listing.saved.values()])
    return listing, dict(zip(listing.saved, contents, strict=True))


def true_checkpoint(project):
    """A checkpoint holds just what is there, and never calls a file absent that is not."""
    checkpoint = project.checkpoint()
    tree = project.tree()
    listing, saved = saved_in(project, checkpoint)
    assert saved == {
        path: content
        for path, (content, _) in tree.items()
        if not isinstance(listing[path], Unknown)
    }
    return checkpoint


def carry_out_through_a_kill(project, rng, plan):
    """False if the kill came before anything happened, or if the interrupted run was undone."""
    before = len(journal.records(project.store))
    if rng.random() < 0.4:
        project.carry_out(plan)
        return True
    killed_at(rng.randrange(1, 16 + 7 * len(plan.changes)), lambda: apply.apply(plan))
    if not (record := journal.unfinished(project.store)):
        return len(journal.records(project.store)) > before
    if rng.random() < 0.5:
        finish(History(), project.store, record)
        return True
    project.undo()
    return False


@pytest.mark.parametrize("seed", SEEDS)
def test_no_byte_is_lost(project, monkeypatch, seed):
    monkeypatch.setattr(selection, "FILE_BYTES", 500)
    rng = random.Random(seed)
    mutate(project, rng, 12)
    agent = Agent(project)
    checkpoints = []
    steps = []
    for _ in range(ROUNDS):
        checkpoints.append(true_checkpoint(project))
        with agent.running("make"):
            mutate(project, rng, rng.randrange(1, 8))
        steps.append(agent.session.steps)
        mutate(project, rng, rng.randrange(3))  # The person's own work.

        target = rng.choice(checkpoints)
        way = rng.choice(("to", "to", "before", "only"))
        plan = (
            project.plan_to(target)
            if way == "to"
            else getattr(agent, f"plan_{way}")(rng.choice(steps))
        )
        before = everything(project)
        if not plan.changes or not carry_out_through_a_kill(project, rng, plan):
            assert everything(project) == before
            continue

        after = project.tree()
        record = journal.standing(project.store)[-1]
        _, safe = saved_in(project, catalog.find(project.store, record.safety))
        changed = {
            path
            for path in before[0].keys() | after.keys()
            if before[0].get(path) != after.get(path)
        }
        assert changed == {entry.path for entry in plan.changes}
        assert all(safe[path] == before[0][path][0] for path in changed & before[0].keys())
        if way == "to":
            spared = {entry.path for entry in plan.entries if entry.action == "leave"}
            _, wanted = saved_in(project, target)
            assert all(
                after[path][0] == content for path, content in wanted.items() if path not in spared
            )
        if rng.random() < 0.7:
            while not carry_out_through_a_kill(project, rng, plan_undo(project.store)):
                assert project.tree() == after
            assert everything(project) == before


# Small files anywhere, and ignored folders on both sides of the limit that the test sets.
FOLDERS = {"src": 2, "docs": 1, "data": 2, "uploads": 5, "../inbox": 3}


class World:
    """A project, a worktree of it, and a folder outside both. No two files are alike."""

    def __init__(self, project, home, rng):
        self.home = home
        self.rng = rng
        project.commit({".gitignore": "data/\nuploads/\n*.log\n.trees/\n"})
        self.trees = [project, project.worktree(rng.choice(["../feature", ".trees/feature"]))]
        for tree in self.trees:
            for folder, count in FOLDERS.items():
                for _ in range(count):
                    tree.write({f"{folder}/{self.name()}": self.content()})
            tree.checkpoint()
        time.sleep(0.05)

    def name(self):
        return f"{self.rng.getrandbits(24):x}.{self.rng.choice(['txt', 'log', 'csv'])}"

    def content(self):
        return f"{self.rng.getrandbits(64)}\n"

    def files(self):
        found = tree_of(self.home, skip=(".git", ".local", ".cache", ".config"))
        return {path: content for path, (content, _) in found.items()}

    def act(self, agent):
        """One random step, or a change of work tree."""
        rng = self.rng
        tree = agent.here
        folder = rng.choice([name for name in FOLDERS if (tree / name).is_dir()] or ["."])
        names = sorted(entry.name for entry in os.scandir(tree / folder) if entry.is_file())
        source = f"{folder}/{rng.choice(names or ['none'])}"
        target = rng.choice(["src", "docs", "data", "uploads", "."])
        kind = rng.choice(["file", "file", "glob", "folder", "copy", "remove", "edit", "enter"])
        if kind == "enter":
            agent.move_to(rng.choice(self.trees))
        elif kind == "edit":
            agent.edit({f"{target}/{self.name()}": self.content()})
        elif kind == "remove":
            agent.shell(rng.choice([f"rm {source}", f"rm {folder}/*.csv", f"rm -r {folder}"]))
        else:
            lines = {
                "file": f"mv {source} {target}/{self.name()}",
                "glob": f"mv {folder}/*.txt {target}/",
                "folder": f"mv {folder} moved{rng.getrandbits(16)}",
                "copy": f"cp {source} {target}/{self.name()} && rm {source}",
            }
            agent.shell(lines[kind])


@pytest.mark.parametrize("seed", SEEDS)
def test_moves_ignored_files_and_worktrees_lose_nothing(project, home, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(selection, "NAMED_FOLDER_FILES", 4)
    monkeypatch.setattr(selection, "MENTIONED_FOLDER_FILES", 4)
    monkeypatch.setattr(snapshot, "LARGE_INDEX_BYTES", rng.choice([0, 1 << 30]))
    world = World(project, home, rng)
    agent = Agent(project)
    files_before = {}
    while agent.session.steps < 8:
        files_before[agent.session.steps + 1] = world.files()
        world.act(agent)
    step = rng.choice(list(files_before))
    then = files_before[step]
    now = world.files()

    plan = agent.plan_before(step)
    project.carry_out(plan)
    rewound = world.files()

    # What existed then and now still exists, wherever it is.
    assert set(then.values()) & set(now.values()) <= set(rewound.values())
    # Whatever is not as it was is named, by its path or a folder above it.
    named = [
        os.path.relpath(os.path.join(store.root, entry.path), home).partition("*")[0]
        for _, entry, store in plan.listed
        if entry.action in ("leave", "gone", "side")
    ]
    differing = {
        path for path in then.keys() | rewound.keys() if then.get(path) != rewound.get(path)
    }
    assert all(path.startswith(tuple(named)) for path in differing), (differing, named)
    if plan.change_count:
        project.carry_out(undo.plan_undo(History(), project.store))
        assert world.files() == now
