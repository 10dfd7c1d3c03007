"""Hooks skip what work they can, and a rewind is the same either way."""

import math
import os
import random
import time

import pytest

from sessions.checkpoints import catalog, files, from_hooks, retention, snapshot
from sessions.checkpoints.read_only import cannot_write
from sessions.settings import Settings
from tests.checkpoints import support
from tests.checkpoints.support import Agent, Project, actions

READING = [
    "ls -la",
    "cat a | wc -l",
    "cd src && grep -rn 'x > y' . 2>/dev/null | head -5",
    'rg -n "fn \\w+" --glob "*.rs"',
    "git status --short; git diff HEAD~1 -- src\ngit log --oneline -5",
    "sed -n '10,20p' a",
    "find . -name '*.py' -type f | sort | uniq -c",
    "tail -n 5 a 2>&1 || echo missing",
]
WRITING = [
    "echo x > a",
    "echo x>>a",
    "cat a 2>b",
    "ls >/dev/null.txt",
    "ls >&a",
    "cat <<EOF > a\nx\nEOF",
    "cat <(rm a)",
    "echo $(rm a)",
    'echo "$(rm a)"',
    "echo `rm a`",
    "echo (Remove-Item a)",
    'echo "a\\"; rm a; echo \\""',
    "ls & rm a",
    "ls; rm a",
    "ls\nrm a",
    "ls | tee a",
    "ls | xargs rm",
    "./ls",
    "PAGER=./evil git log",
    "git -c core.pager=./evil log",
    "git diff --output=a",
    "git grep -O./evil x",
    "git stash",
    "sed -i s/x/y/ a",
    "sed -n 'w b' a",
    "sed -n 1p -i a",
    "sort -o a a",
    "sort -ro a a",
    "sort '--output'=a a",
    "uniq a b",
    "tree -o a",
    "find . -delete",
    "find . -de\\lete",
    "find . -{name,x} -exec rm {} +",
    "find . -fprint a",
    "rg --pre ./evil x",
    "awk '{ print > \"a\" }' b",
    "source ./script",
    "yq -i .x=1 a",
    "chmod +x a",
    "mkdir a",
    "cat 'unclosed",
    "",
]


@pytest.mark.parametrize("line", READING)
def test_a_line_that_only_reads_is_recognised(line):
    assert cannot_write(line)


@pytest.mark.parametrize("line", WRITING)
def test_a_line_that_could_write_never_is(line):
    assert not cannot_write(line)


@pytest.fixture
def large(monkeypatch):
    """Every tree counts as one that is too large to scan around an edit."""
    monkeypatch.setattr(snapshot, "LARGE_INDEX_BYTES", 0)


def play(project, session, seed):
    """Random steps and edits of the person's, then a rewind. Returns what came of it."""
    rng = random.Random(seed)
    names = ["a", "src/b", "src/c", "out/ignored", ".env", 'odd "name"\n']
    lines = [f"line {number}\n" for number in range(30)]
    project.commit({".gitignore": "out/\n.env\n", "a": "".join(lines), "src/b": "".join(lines)})
    agent = Agent(project, session)

    def changed(name):
        content = project.read(name).splitlines(True) if (project / name).exists() else lines[:]
        content[rng.randrange(len(content))] = f"{rng.random()}\n"
        return {name: "".join(content)}

    for _ in range(12):
        name = rng.choice(names)
        kind = rng.choice(["edit", "edit", "read", "script", "remove", "person"])
        if kind == "edit":
            agent.edit(changed(name))
        elif kind == "read":
            with agent.running(rng.choice(READING)):
                project.write(changed(name) if rng.random() < 0.5 else {})
        elif kind == "script":
            with agent.running("make"):
                project.write(changed(rng.choice(names[:3])))
        elif kind == "remove":
            agent.shell(f"rm -f {rng.choice(names[:5])}")
        else:
            project.write(changed(name))
    step = rng.randint(1, agent.session.steps)
    plan = agent.plan_before(step) if rng.random() < 0.7 else agent.plan_only(step)
    project.carry_out(plan)
    return {entry.path: (entry.action, entry.grade) for entry in plan.changes}, project.tree()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SESSIONS_SEEDS", "6"))))
def test_a_rewind_is_the_same_whether_or_not_snapshots_were_skipped(home, monkeypatch, seed):
    quick = Project(home / "quick")
    thorough = Project(home / "thorough")
    monkeypatch.setattr(snapshot, "LARGE_INDEX_BYTES", 0)
    with_skips = play(quick, "s1", seed)
    monkeypatch.setattr(snapshot, "LARGE_INDEX_BYTES", math.inf)
    monkeypatch.setattr(support, "cannot_write", lambda line: False)

    assert play(thorough, "s2", seed) == with_skips
    scans = [
        sum(not saved.partial for saved in catalog.checkpoints(p.store)) for p in (quick, thorough)
    ]
    assert scans[0] < scans[1]


def test_an_unscanned_checkpoint_holds_the_tree_that_a_scan_would(project, large):
    project.write({"a": "1", "deep/b": "1", "deep/c": "1"})
    agent = Agent(project)
    with agent.running(paths=["deep/b", "deep/c", "deep/new/d", "link"]):
        project.sh("chmod 700 deep/b; rm deep/c; mkdir deep/new; echo 1 > deep/new/d; ln -s a link")
    partial = catalog.checkpoints(project.store)[-1]

    assert partial.partial
    assert partial.commit == project.checkpoint().commit


def test_going_to_an_unscanned_checkpoint_keeps_what_the_person_did_before_it(project, large):
    project.write({"a": "1", "earlier": "1", "later": "1"})
    agent = Agent(project)
    project.write({"earlier": "the person's", "created": "the person's"})
    time.sleep(0.02)
    agent.edit({"a": "wanted"})
    target = catalog.checkpoints(project.store)[-1]
    agent.edit({"a": "unwanted"})
    project.write({"later": "unwanted"})

    assert actions(project.rewind_to(target)) == {"a": "restore", "later": "restore"}


def test_pruning_keeps_unscanned_checkpoints_whole(project, large):
    project.write({"a": "1"})
    agent = Agent(project)
    agent.edit({"a": "2"})
    step = agent.edit({"a": "3"})
    retention.prune(project.store, Settings())
    agent.edit({"b": "1"})
    agent.rewind(step)
    assert project.tree() == {"a": (b"2", 0o644)}


@pytest.fixture
def busy(project, monkeypatch):
    """Holds the store as a snapshot would that began a minute ago."""
    monkeypatch.setattr(from_hooks, "_detach", lambda *_: pytest.fail("One snapshot is enough."))

    def hold():
        lock = files.locked(project.store.path("lock"), None)
        lock.__enter__()
        os.utime(project.store.path("lock"), (time.time() - 60,) * 2)
        return lambda: lock.__exit__(None, None, None)

    return hold


def test_a_hook_does_not_wait_for_a_long_snapshot_and_still_saves_what_is_named(project, busy):
    project.write({"a": "1"})
    agent = Agent(project)
    project.write({"notes": "newer than any scan", "mine": "1"})
    release = busy()
    began = time.monotonic()

    first = agent.edit({"a": "2"})
    with pytest.raises(files.BusyError):
        agent.hook("s1-2", "before", command="rm notes")
    waited = time.monotonic() - began
    agent.hooks = False
    agent.shell("rm notes")
    release()
    project.checkpoint("start")

    assert waited < 20  # Each hook's own limit is 60 seconds here.
    assert actions(agent.rewind(first)) == {"a": "restore", "notes": "restore", "mine": "leave"}
    assert project.read("notes") == "newer than any scan"
