"""Random trees, edits, rewinds, kills and undos lose no byte. SESSIONS_SEEDS=500 runs more than the usual few."""

import os
import random
import shutil
from contextlib import suppress

import pytest

from sessions.checkpoints import catalog, journal, objects, selection
from sessions.checkpoints.model import Unknown
from sessions.rewind import apply
from sessions.rewind.build_plan import plan_undo
from sessions.rewind.carry_out import finish
from sessions.store.history import History
from tests.checkpoints.killing import killed_at
from tests.checkpoints.support import Agent

SEEDS = range(int(os.environ.get("SESSIONS_SEEDS", "5")))
ROUNDS = 4
NAMES = ("a", "b", "c.log", "out", "odd\n*")
PATTERNS = ("*.log", "out/", "/a", "b/*", "!c.log", "*")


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
        kind = rng.choice(
            [
                "write",
                "write",
                "write",
                "edit",
                "edit",
                "edit",
                "remove",
                "link",
                "large",
                "rules",
                "mode",
            ]
        )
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
    """Returns False if the kill came too early for anything to happen, or if the interrupted run was undone."""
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
