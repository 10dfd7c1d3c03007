"""Ignored and large files: saved where a step names them, and named where they were not saved."""

import os
import time

import pytest

from sessions.checkpoints import catalog, selection
from sessions.git import OutOfTimeError
from sessions.model.events import Event, Kind, Status
from tests.checkpoints.support import Agent, actions

DATA = {"data/a.db": "first", "data/b.csv": "second", "data/deep/c.db": "third"}


@pytest.fixture
def agent(project):
    project.commit({".gitignore": "data/\n*.bin\n", "app.py": "1"})
    project.write(DATA)
    return Agent(project)


@pytest.mark.parametrize(
    "line",
    [
        "rm data/*.db",
        "rm -rf data/*",
        "rm data/{a.db,b.csv}",
        "rm data/[ab].*",
        "rm ~/shop/data/a.db",
        'rm "$HOME/shop/data/a.db" $PWD/data/b.csv',
        "cd data && rm a.db deep/*",
        "find data -name '*.db' -delete",
        "find . -name '*.csv' -exec rm {} +",
        "find data -type f | xargs rm",
        "rm $(ls data/*.db)",
        'for f in data/*.db; do rm "$f"; done',
        "git clean -fdX",
        ": >data/a.db",
        "sed -i s/s/z/ data/*.*",
        "cp app.py data/b.csv",
        "cp app.py data",
        "cp -r data/deep data/copy",
        "mv data/a.db data/deep/c.db",
        "mv data other",
        "gzip data/b.csv",
        "bash -c 'rm data/?.db'",
        "dd if=app.py of=data/a.db",
        "python3 -c \"open('data/a.db', 'r+').write('x')\"",
        "python3 -c 'import shutil, sys; shutil.rmtree(sys.argv[1])' data",
    ],
)
def test_small_ignored_files_are_saved_however_a_command_names_them(project, agent, line):
    before = project.tree()
    step = agent.shell(line)
    assert project.tree() != before

    done = agent.rewind(step)

    assert project.tree() == before
    assert set(actions(done).values()) <= {"restore", "remove"}


@pytest.mark.parametrize(
    "line",
    [
        r"Remove-Item data\a.db",
        r"Remove-Item -Path .\data\*.db -Force",
        r"del data\a.db",
        r"Get-ChildItem data -Filter *.db | Remove-Item",
        r"Set-Content -Path data\a.db -Value x",
    ],
)
def test_powershell_names_them_too(project, agent, line):
    with agent.running(line):
        project.sh("rm data/a.db")
    agent.rewind(2)
    assert project.read("data/a.db") == "first"


def test_of_a_folder_too_large_to_save_the_files_that_find_names_are(project, agent, monkeypatch):
    monkeypatch.setattr(selection, "NAMED_FOLDER_FILES", 2)
    monkeypatch.setattr(selection, "MENTIONED_FOLDER_FILES", 2)
    before = project.tree()
    agent.rewind(agent.shell("find . -name '*.db' -delete"))
    assert project.tree() == before


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("echo more >> big.bin", "big.bin"),
        ("rm big.bin", "big.bin"),
        ("echo more >> data/a.db", "data/a.db"),
        ("rm data/deep/c.db", "data/deep/"),
        ("rm -r data", "data/"),
        ("rm -r node_modules", "node_modules/"),
    ],
)
def test_what_a_script_did_to_unsaved_files_is_named(project, agent, cli, damage, named):
    project.write({"big.bin": bytes(2 << 20), "node_modules/left-pad/index.js": "1"})
    time.sleep(0.02)
    with agent.running("make reset"):
        project.sh(damage)

    assert list(actions(agent.plan_before(2))) == [named]
    said = cli("rewind", "--yes").out
    assert named in said
    assert "Nothing can be taken back" in said


def test_the_result_names_what_stayed(project, agent, cli):
    with agent.running("make"):
        project.sh("echo 2 > app.py; echo more >> data/a.db")
    assert "Not taken back: 'data/a.db'." in cli("rewind", "--yes").out


def test_nothing_to_change_is_said_when_it_is_true(project, agent, cli):
    with agent.running("make"):
        project.write({"__pycache__/app.pyc": "1"})
    assert "Nothing to change." in cli("rewind", "--before", 2, "--yes").out


def test_changes_outside_the_workspace_are_named(project, agent, home):
    (home / "notes.txt").write_text("mine")
    first = agent.edit({str(home / ".profile"): "edited"})
    agent.shell("rm ~/notes.txt; echo scratch > /dev/null")
    agent.shell("mkdir .git/hooks; echo true > .git/hooks/pre-commit")

    assert actions(agent.plan_before(first)) == {
        str(home / ".profile"): "leave",
        str(home / "notes.txt"): "gone",
        ".git/hooks/pre-commit": "leave",
    }
    assert agent.rewind(first).rescued == []


@pytest.mark.parametrize("line", ["./codemod.sh", "nohup ./codemod.sh > /dev/null &"])
def test_what_a_background_command_did_is_named_and_can_be_asked_for(project, agent, line):
    with agent.running(line) as event:
        event.status = Status.OK if line.endswith("&") else Status.RUNNING
    project.write({"app.py": "rewritten"})

    plan = agent.plan_before(2)

    assert (actions(plan), plan.commands) == ({"app.py": "leave"}, [(2, line)])
    assert any("background" in warning for warning in plan.warnings)
    assert actions(agent.plan_before(2, "app.py")) == {"app.py": "restore"}


def test_an_mcp_tool_that_may_write_is_listed(project, agent):
    for name in ("mcp__files__read_file", "WebFetch", "mcp__files__write_file"):
        agent.log(Event(name, Kind.TOOL, "path=app.py", name=name, time=time.time()))
    assert agent.plan_before(2).commands == [(4, "mcp__files__write_file path=app.py")]


def test_a_gap_is_told_of(project, agent):
    agent.shell("touch early")
    agent.hooks = False
    catalog.note_gap(
        project.store,
        "before",
        time.time(),
        error=OutOfTimeError("Slow."),
        session="s1",
        call="s1-2",
    )
    project.write({"mine": "1"})
    with agent.running("make clean"):
        os.unlink(project / "mine")
    project.checkpoint()

    plan = agent.plan_before(3)

    assert plan.commands == [(3, "make clean")]
    assert any("gap" in warning and "Slow." in warning for warning in plan.warnings)


@pytest.mark.parametrize("path", ["large.csv", "data/large.csv"])
def test_an_edit_of_a_file_too_large_to_save_is_named(project, agent, monkeypatch, path):
    monkeypatch.setattr(selection, "FILE_BYTES", 50)
    project.write({path: "1" * 60})
    assert actions(agent.plan_before(agent.edit({path: "2" * 60}))) == {path: "leave"}
