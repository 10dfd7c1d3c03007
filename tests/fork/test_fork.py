import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from sessions.errors import SessionsError
from sessions.fork import make
from sessions.model.events import Event, Kind
from sessions.store.forks import forks_of
from sessions.store.handoffs import handed_on, heir_of
from sessions.store.history import History
from sessions.workspace import workspace_of
from tests.checkpoints.support import Agent, Project, tree_of

DEMO_SESSION = "7c1e52"


@pytest.fixture
def agent(project):
    project.commit({"app.py": "one\n", "run.sh": "", ".gitignore": ".env\nnode_modules/\n"})
    (project / "run.sh").chmod(0o755)
    project.write({".env": "KEY=1\n", "notes": "untracked\n", "node_modules/a/index.js": ""})
    (project / ".env").chmod(0o600)
    return Agent(project)


def forked(cli, step, *more):
    return cli("fork", "s1", "--before", step, "--no-launch", "--json", *more).json


def files_of(root):
    return tree_of(root, skip=(".git", "node_modules"))


def test_the_worktree_has_the_files_of_that_time_and_the_original_is_untouched(agent, project, cli):
    agent.edit({"app.py": "two\n"})
    agent.shell("git -c user.name=a -c user.email=a@b commit -qm Two app.py; ln -s app.py link")
    agent.edit({"app.py": "three\n"})
    then = files_of(project.root)
    status = project.git("status", "--short")
    head = project.git("rev-parse", "HEAD")
    step = agent.shell(
        "sh node_modules/a/index.js; rm .env notes; echo four > app.py; echo new > later"
    )
    project.commit()
    now = (project.tree(), project.git("rev-parse", "HEAD"), (project / ".git/index").read_bytes())

    made = forked(cli, step, "--to", "claude")

    fork = Project(Path(made["worktree"]))
    assert files_of(fork.root) == then
    assert fork.git("status", "--short") == status
    assert fork.git("rev-parse", "HEAD") == head
    assert fork.git("branch", "--show-current").strip() == made["branch"]
    assert not (fork / "node_modules").exists()
    assert made["left_out"] == ["node_modules/"]
    assert now == (
        project.tree(),
        project.git("rev-parse", "HEAD"),
        (project / ".git/index").read_bytes(),
    )


def test_it_says_what_it_adds_and_the_removal_takes_all_of_it_away(agent, project, home, cli):
    step = agent.edit({"app.py": "two\n"})
    before = (project.git("worktree", "list"), project.git("branch"))
    told = cli("fork", "--before", step, "--dry-run").out
    assert (project.git("worktree", "list"), project.git("branch")) == before

    made = forked(cli, step)

    for fact in (made["worktree"], made["branch"], made["remove"]):
        assert fact in told
    subprocess.run(made["remove"], shell=True, check=True, capture_output=True)
    assert (project.git("worktree", "list"), project.git("branch")) == before
    assert not Path(made["worktree"]).exists()


def test_two_forks_of_one_step_get_their_own_names_and_take_no_work_away(agent, cli):
    step = agent.edit({"app.py": "two\n"})
    first = forked(cli, step, "--to", "kimi")
    second = forked(cli, step, "--to", "claude")
    assert first["worktree"] != second["worktree"]
    assert first["branch"] != second["branch"]
    points = forks_of(agent.history, agent.session)
    assert {(point.fork.id, point.parent_step) for point in points} == {
        (first["id"], step),
        (second["id"], step),
    }
    assert handed_on(agent.history) == set()
    heir = cli("handoff", "s1", "--to", "codex", "--native", "--no-launch", "--json").json
    assert heir_of(agent.history, agent.session).id == heir["id"]
    assert handed_on(agent.history) == {agent.session.number}


def test_the_persons_edits_count_only_if_they_came_before_the_step(agent, project, cli):
    agent.edit({"app.py": "two\n"})
    reply = agent.log(Event("r", Kind.REPLY, "Done", time=time.time()))
    project.write({"mine": "between turns\n"})
    prompt = agent.log(Event("p", Kind.PROMPT, "More", time=time.time()))
    agent.edit({"app.py": "three\n"})
    assert not Path(forked(cli, reply)["worktree"], "mine").exists()
    assert Path(forked(cli, prompt)["worktree"], "mine").exists()


def test_a_session_in_a_subfolder_starts_in_that_subfolder(project, cli):
    project.commit({"web/app.js": "one\n"})
    step = Agent(Project(project / "web")).edit({"app.js": "two\n"})
    made = forked(cli, step)
    assert Path(made["cwd"]) == Path(made["worktree"], "web")
    assert Path(made["cwd"], "app.js").read_text() == "one\n"


def test_a_tracked_file_too_large_to_save_comes_from_the_commit(project, cli):
    project.commit({"big.bin": b"x" * (11 << 20)})
    step = Agent(project).edit({"app.py": "two\n"})
    assert Project(Path(forked(cli, step)["worktree"])).git("status", "--short") == ""


def test_an_agent_with_no_native_sessions_gets_the_packet_as_its_prompt(agent, cli):
    step = agent.edit({"app.py": "two\n"})
    made = forked(cli, step, "--to", "gemini", "--note", "Go slowly.")
    assert made["id"] is None
    assert "Go slowly." in " ".join(made["argv"])


@pytest.mark.parametrize("target", ["claude", "codex", "kimi"])
def test_the_agent_gets_the_conversation_and_what_went_wrong(demo, cli, target):
    made = cli("fork", DEMO_SESSION, "--before", 15, "--to", target, "--json").json

    log = Path(made["path"]).read_text("utf-8")
    before, _, note = log.partition("What went wrong afterwards")
    assert "Carry on, and tidy up" in before
    assert made["worktree"] in before
    assert "rm -r debug.log data" not in before
    assert "Never delete anything in data/." in note
    assert "rm -r debug.log data" in note
    session = History().find(made["id"])
    assert (session.parent[:6], session.cwd) == (DEMO_SESSION, made["worktree"])
    assert workspace_of(History(), session).root == made["worktree"]
    assert session.project == str(demo / "shop")
    assert Path(made["worktree"], "data/refunds.csv").exists()
    ledger = cli("ledger", made["id"], "--json").json
    rules = {rule["text"]: rule["status"] for rule in ledger["obligations"]}
    assert rules["Never delete anything in data/."] == "open"


def test_a_fork_that_fails_half_way_leaves_nothing(agent, project, home, cli, monkeypatch):
    def fail(*_):
        raise SessionsError("No room")

    step = agent.edit({"app.py": "two\n"})
    monkeypatch.setattr(make, "carry_over", fail)
    assert "No room" in cli("fork", "--before", step).err
    assert "fork" not in project.git("worktree", "list", "--porcelain").replace(str(home), "")
    assert project.git("branch") == "* main\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--before", "99"], "There is no step 99"),
        (["--before", "2", "--branch", "main"], "exists already"),
        (["--before", "2", "--branch", "a..b"], "not a name that git allows"),
        (["--before", "2", "--path", "."], "exists already"),
        (["--before", "2", "--path", "inside"], "inside the project"),
        (["--before", "2", "--path", "/dev/null/x"], "git failed"),
        (["--before", "2", "--to", "zed"], "Name another agent"),
    ],
)
def test_bad_input_is_explained_and_adds_nothing(agent, project, cli, words, message):
    agent.edit({"app.py": "two\n"})
    done = cli("fork", *words)
    assert done.status == 1
    assert message in done.err
    assert project.git("branch") == "* main\n"


@pytest.mark.parametrize(
    ("by_step", "message"), [(True, "is gone"), (False, "not on this machine")]
)
def test_a_deleted_project_is_said_to_be_missing(agent, project, home, cli, by_step, message):
    step = agent.edit({"app.py": "two\n"})
    os.chdir(home)
    if by_step:
        with agent.running("make distclean", after=False):
            shutil.rmtree(project.root)
    else:
        shutil.rmtree(project.root)
    assert message in cli("fork", "s1", "--before", step).err
    assert message in cli("bisect", "s1", "--run", "true", "--in-place").err
    assert "sessions search file:app.py" in cli("blame", project / "app.py").err
    assert not project.root.exists()


def test_it_says_what_is_missing(project, cli):
    agent = Agent(project, hooks=False)
    unsaved = agent.shell("echo one > app.py")
    assert "sessions hooks install" in cli("fork", "--before", unsaved).err
    project.checkpoint("start")
    agent.hooks = True
    step = agent.shell("echo two > app.py")
    assert "No checkpoint holds the files" in cli("fork", "--before", unsaved).err
    assert "no repository with a commit" in cli("fork", "--before", step).err
