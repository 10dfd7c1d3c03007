"""Whose a change is: the person's, a parallel call's, or what another session built on."""

import io
import sys
import time
from unittest import mock

import pytest

from sessions.cli import terminal
from sessions.model.events import Event, Kind
from tests.checkpoints.support import Agent, actions


@pytest.mark.parametrize(
    "line",
    [
        "sleep 30",
        "git log | head",
        "sleep 5 && curl -s localhost:3000/health",
        "git push",
        "gh run watch",
        "rm old.txt; sleep 9",
        "grep -r TODO . > todo.txt",
        "cat mine.txt > copy.txt",
        "cp -r docs backup",
    ],
)
def test_what_the_person_saves_during_a_command_that_cannot_write_it_is_theirs(project, line):
    project.write({"mine.txt": "1"})
    agent = Agent(project)
    with agent.running(line):
        project.write({"mine.txt": "saved meanwhile"})
    agent.rewind(2)
    assert project.read("mine.txt") == "saved meanwhile"


@pytest.mark.parametrize(
    "line",
    [
        "sed -i.bak s/1/2/ real",
        "echo 2 > link",
        "gzip real",
        "f=$(echo real); rm $f",
        "awk 'BEGIN { system(\"rm real\") }'",
        "source ./script",
        "for name in other real; do echo 2 > $name; done",
        "touch new{1..3}",
    ],
)
def test_what_a_file_command_writes_under_another_name_is_still_its_own(project, line):
    project.write({"real": "1", "script": "rm real"})
    (project / "link").symlink_to("real")
    before = project.tree()
    agent = Agent(project)
    step = agent.shell(line)
    assert project.tree() != before
    agent.rewind(step)
    assert project.tree() == before


def test_a_bare_rewind_takes_parallel_calls_back_together(project, cli):
    project.write({"a": "1"})
    agent = Agent(project)
    agent.edit({"kept": "1"})
    with agent.running("./generate one"), agent.running("./generate two"):
        project.write({"a": "by one of them"})

    assert "before step 3" in cli("rewind", "--yes").out
    assert (project.read("a"), project.read("kept")) == ("1", "1")


@pytest.mark.parametrize(
    ("work", "told"),
    [
        (lambda later: later.edit({"main.py": "import util"}), "changed files here since"),
        (lambda later: later.shell("echo more >> util.py"), "used util.py"),
        (lambda later: later.log(Event("r", Kind.READ, "util.py", time=time.time())), "used"),
        (lambda later: later.shell("ls"), None),
    ],
)
def test_a_later_session_that_built_on_the_work_is_warned_of(project, work, told):
    agent = Agent(project)
    step = agent.edit({"util.py": "1\n", "other.py": "1\n"})
    work(Agent(project, "s2"))

    warnings = [text for text in agent.plan_before(step).warnings if "later session, s2" in text]

    assert [told in text for text in warnings] == ([True] if told else [])


def test_files_from_another_branch_need_a_second_yes(project, cli, monkeypatch):
    project.commit({"a": "1"})
    agent = Agent(project)
    agent.edit({"a": "22"})
    project.git("switch", "-c", "other")
    monkeypatch.setattr(terminal, "interactive", lambda: True)

    monkeypatch.setattr(sys, "stdin", io.StringIO("n\ny\n"))
    assert "another branch" in cli("rewind").err
    assert project.read("a") == "22"

    monkeypatch.setattr(sys, "stdin", io.StringIO("y\ny\n"))
    cli("rewind")
    assert actions(agent.plan_before(2)) == {}
    assert project.read("a") == "1"


def test_what_the_person_saved_before_a_step_that_no_hook_saw_is_theirs(project):
    agent = Agent(project)
    agent.shell("touch early")
    project.write({"mine.txt": "saved between two turns"})
    now = time.time()
    step = agent.log(Event("typed", Kind.COMMAND, "make", time=now + 30, ended=now + 31))
    with mock.patch("time.time", return_value=now + 35):
        project.checkpoint()

    assert actions(agent.plan_before(step)) == {"mine.txt": "leave"}
