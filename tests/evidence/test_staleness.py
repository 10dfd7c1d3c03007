"""Evidence against real changes to a workspace: by git, and by our own rewind and undo."""

import json
import subprocess
import time

import pytest

from sessions.ledger.evidence.check_runs import MAX_REVIVED, CheckRun
from sessions.model.events import Event, Kind
from tests.checkpoints.support import IDENTITY, Agent, Project
from tests.evidence.support import PASSED, edit, evidence_of, prompt, run, say, verdicts


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path / "shop")
    project.commit({"cart.py": "total = 1\n", "README.md": "A shop.\n"})
    return project


def ran_git(project, line):
    done = subprocess.run(
        ["git", *IDENTITY, *line.split()], cwd=project.root, capture_output=True, text=True
    )
    return run(f"git {line}", done.stdout + done.stderr, done.returncode)


@pytest.mark.parametrize(
    ("theirs", "line", "verdict"),
    [
        ("tax.py", "merge other", "stale"),
        ("tax.py", "pull --no-rebase . other", "stale"),
        ("README.md", "merge other", "supported"),
        ("cart.py", "merge other", "supported"),  # The session's own work comes back.
        ("cart.py", "merge --no-ff -m Merge other", "stale"),
        ("tax.py", "merge main", "supported"),
        ("tax.py", "merge missing", "supported"),
        ("tax.py", "diff --stat other", "supported"),
        ("tax.py", "switch -c new", "supported"),
    ],
)
def test_what_git_brings_in(project, theirs, line, verdict):
    project.git("switch", "-c", "other")
    project.commit({theirs: "changed = True\n"})
    project.git("switch", "main")
    events = [edit("cart.py"), run("pytest", PASSED), ran_git(project, line), say("Tests pass.")]
    assert verdicts(*events) == [("tests", verdict)]


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("git switch main", "Updating files: 100% (812/812), done.\nSwitched to branch 'main'"),
        (
            "git pull | tail -2",
            " shop/tax.py | 2 +-\n 1 file changed, 1 insertion(+), 1 deletion(-)",
        ),
        ("git rebase main", "CONFLICT (content): Merge conflict in shop/cart.py"),
    ],
)
def test_other_signs_that_git_changed_files(line, output):
    assert verdicts(run("pytest", PASSED), run(line, output), say("Tests pass.")) == [
        ("tests", "stale")
    ]


def test_a_pull_is_not_work_that_needs_checking():
    assert (
        verdicts(prompt(), run("git pull", "Fast-forward\n shop/tax.py | 2 +-\n"), say("Done."))
        == []
    )


def test_a_real_rewind_and_undo(project, cli, monkeypatch):
    monkeypatch.chdir(project.root)
    agent = Agent(project)

    def check():
        with agent.running("pytest") as event:
            event.output = PASSED
            event.exit_code = 0

    def claim():
        """Which run backs the claim, or else its verdict."""
        agent.log(
            Event(f"reply-{agent.session.steps}", Kind.REPLY, "Tests pass.", time=time.time())
        )
        last = json.loads(cli("ledger", "s1", "--json").out)["claims"][-1]
        return last["decided_at"] if last["verdict"] == "supported" else last["verdict"]

    first = agent.edit({"cart.py": "total = 2\n"})
    check()
    second = agent.edit({"cart.py": "total = 3\n"})
    assert claim() == "stale"
    assert cli("rewind", "s1", "--before", second, "--yes").status == 0
    assert (project.read("cart.py"), claim()) == ("total = 2\n", first + 1)
    assert cli("undo", "--yes").status == 0
    assert (project.read("cart.py"), claim()) == ("total = 3\n", "stale")
    check()
    latest = agent.session.steps
    assert cli("rewind", "s1", "--before", first, "--yes").status == 0
    assert (project.read("cart.py"), claim()) == ("total = 1\n", "stale")
    assert cli("undo", "--yes").status == 0
    assert (project.read("cart.py"), claim()) == ("total = 3\n", latest)


def test_taking_an_edit_back_costs_no_more_as_the_session_grows(monkeypatch):
    looks = []
    held_at = CheckRun.held_at
    monkeypatch.setattr(
        CheckRun, "held_at", lambda record, step: looks.append(step) or held_at(record, step)
    )
    rounds = 4 * MAX_REVIVED
    events = [
        step
        for _ in range(rounds)
        for step in (run("pytest", PASSED), edit(diff="+a"), edit(diff="-a"))
    ]
    assert evidence_of(*events, say("Tests pass.")).claims[-1].verdict == "supported"
    assert len(looks) <= rounds * MAX_REVIVED
