"""A session that works in more than one folder, or in one that is renamed."""

import json
import os
import shutil
import time

import pytest

from sessions.checkpoints import catalog
from sessions.handoff.build import build_packet
from sessions.handoff.resume import resume
from sessions.model.events import Event, FileChange, Kind
from sessions.workspace import WorkspaceError, workspace_of
from tests.checkpoints.support import Agent, Project, actions
from tests.support import stored

LINES = "".join(f"line {number}\n" for number in range(20))


def folder_of(agent):
    return workspace_of(agent.history, agent.session).folder


def found_by(cli, query):
    return {hit["id"] for hit in cli("search", query, "--json").json}


@pytest.fixture
def shop(project):
    project.commit({"app.py": "main", ".gitignore": ".trees/\n"})
    return project


@pytest.fixture(params=["../beside", ".trees/ignored", "not-ignored"])
def worktree(shop, request):
    return shop.worktree(request.param)


def test_work_stays_in_a_worktree_after_the_agent_has_left_it(shop, worktree):
    agent = Agent(shop, hooks=False)
    agent.move_to(worktree)
    agent.edit({"app.py": "feature"})
    agent.move_to(shop)
    agent.shell("git status")

    assert folder_of(agent) == str(worktree.root)
    assert str(worktree.root) in build_packet(agent.history, agent.session).text


def test_work_comes_home_when_it_is_merged(shop, worktree):
    agent = Agent(shop, hooks=False)
    agent.move_to(worktree)
    agent.edit({"app.py": "feature"})
    agent.move_to(shop)
    agent.shell("git merge feature")
    assert folder_of(agent) == str(shop.root)


def test_a_look_at_another_project_is_no_move_but_staying_there_is(shop, home, cli):
    other = Project(home / "library")
    other.commit({"lib.py": "1"})
    agent = Agent(shop, hooks=False)
    agent.edit({"app.py": "changed"})
    agent.edit({str(other / "lib.py"): "2"})
    assert folder_of(agent) == str(shop.root)

    agent.move_to(other)
    agent.edit({"lib.py": "3"})
    assert folder_of(agent) == str(other.root)
    assert found_by(cli, "project:library") == found_by(cli, "project:shop") == {"s1"}


def test_verify_runs_its_commands_where_the_work_is(shop, worktree, cli):
    agent = Agent(shop, hooks=False)
    agent.move_to(worktree)
    agent.edit({"app.py": "broken"})
    cli("pin", "It is still whole", "--check", "grep -q main app.py", "--session", "s1")

    report = json.loads(cli("verify", "s1", "--run", "--yes", "--json").out)

    assert (report["result"], report["workspace"]) == ("FAIL", str(worktree.root))


def test_one_rewind_and_one_undo_cover_every_work_tree(shop, worktree, cli):
    agent = Agent(shop)
    first = agent.edit({"app.py": "in main"})
    agent.move_to(worktree)
    agent.shell("rm app.py; echo new > notes")

    assert cli("rewind", "--before", first, "--yes").status == 0
    assert (shop.read("app.py"), worktree.read("app.py")) == ("main", "main")
    assert not (worktree / "notes").exists()
    events = agent.history.events(agent.session.number)
    assert [len(event.changes) for event in events if event.kind is Kind.REWIND] == [3]

    assert cli("undo", "--yes").status == 0
    assert (shop.read("app.py"), set(worktree.tree())) == ("in main", {"notes", ".gitignore"})
    assert "no rewind" in cli("undo", "--yes").err


def test_undo_in_the_main_checkout_finds_a_rewind_of_its_sessions_worktree(shop, worktree, cli):
    agent = Agent(shop)
    agent.move_to(worktree)
    agent.edit({"app.py": "feature", "other.py": "new"})

    assert "`sessions undo`" in cli("rewind", "--yes", "--keep", "other.py").out
    assert (worktree.read("app.py"), worktree.read("other.py")) == ("main", "new")
    cli("undo", "--yes")
    assert worktree.read("app.py") == "feature"


@pytest.mark.parametrize("line", ["cd {} && rm app.py", "rm {}/app.py", "git -C {} rm app.py"])
def test_a_command_that_reaches_into_another_work_tree_is_saved_there(shop, worktree, line):
    worktree.write({"app.py": "main"})
    worktree.checkpoint()
    agent = Agent(shop)
    agent.rewind(agent.shell(line.format(worktree.root)))
    assert worktree.read("app.py") == "main"


def test_uncommitted_work_in_a_removed_worktree_comes_back(shop, worktree):
    agent = Agent(shop)
    agent.move_to(worktree)
    agent.edit({"draft.py": "hours of work"})
    agent.move_to(shop)
    agent.rewind(agent.shell(f"git worktree remove --force {worktree.root}"))
    assert worktree.read("draft.py") == "hours of work"


def test_a_file_of_a_nested_repository_is_rewound_through_both_stores(shop):
    inner = Project(shop / "vendor")
    inner.commit({"lib.py": LINES})
    agent = Agent(shop)
    first = agent.edit({"vendor/lib.py": "from outside"})
    agent.move_to(inner)
    agent.shell("echo from inside > lib.py")
    agent.move_to(shop)
    agent.shell("echo again > vendor/lib.py")

    assert list(actions(agent.rewind(first)).values()) == ["restore"]
    assert inner.read("lib.py") == LINES


def test_an_agent_in_the_home_folder_gets_checkpoints_of_the_project_that_it_edits(shop, home):
    shop.checkpoint()
    agent = Agent(Project(home), hooks=False)
    agent.hooks = True
    first = agent.edit({"shop/app.py": "changed"})
    agent.shell("cd shop && rm .gitignore")

    assert actions(agent.rewind(first)) == {"app.py": "restore", ".gitignore": "restore"}


def test_with_no_ref_a_command_means_this_worktrees_session(shop, worktree, cli, monkeypatch):
    Agent(shop, "stayed", hooks=False).edit({"app.py": "in main"})
    mover = Agent(shop, "moved", hooks=False)
    mover.move_to(worktree)
    mover.edit({"app.py": "in the worktree"})

    assert cli("show", "--json").json["session"]["id"] == "stayed"
    monkeypatch.chdir(worktree.root)
    assert cli("show", "--json").json["session"]["id"] == "moved"
    monkeypatch.chdir(shop.worktree("../unused", "unused").root)
    assert "only in others" in cli("rewind", "--yes").err


@pytest.mark.parametrize("new_name", ["store", "archive/shop"])
@pytest.mark.parametrize("with_git", [True, False])
def test_checkpoints_follow_a_renamed_project(project, home, cli, monkeypatch, new_name, with_git):
    project.write({"app.py": "1", "notes": "precious"})
    if with_git:
        project.commit()
    Agent(project).shell("rm notes")
    monkeypatch.chdir(home)
    os.renames(project.root, home / new_name)
    monkeypatch.chdir(home / new_name)

    assert found_by(cli, "project:.") == {"s1"}
    assert cli("rewind", "--yes").status == 0
    assert (home / new_name / "notes").read_text() == "precious"
    assert not project.root.exists()
    assert found_by(cli, f"project:{os.path.basename(new_name)}") == {"s1"}


def test_a_renamed_project_is_found_from_outside_it(shop, home, cli, monkeypatch):
    agent = Agent(shop)
    agent.shell("rm app.py")
    monkeypatch.chdir(home)
    shop.root.rename(home / "store")

    cli("rewind", "s1", "--yes")

    assert (home / "store/app.py").read_text() == "main"
    assert not shop.root.exists()
    assert folder_of(agent) == str(home / "store")


def test_a_renamed_project_with_no_checkpoints_is_known_by_its_edits(shop, home, cli, monkeypatch):
    agent = Agent(shop, hooks=False)
    agent.edit({"app.py": "edited"})
    monkeypatch.chdir(home)
    shop.root.rename(home / "store")
    monkeypatch.chdir(home / "store")

    assert folder_of(agent) == str(home / "store")
    assert cli("show", "--json").json["session"]["id"] == "s1"


def test_a_backup_is_not_taken_for_a_project_that_was_deleted(shop, home, monkeypatch):
    agent = Agent(shop)
    agent.edit({"app.py": "edited"})
    monkeypatch.chdir(home)
    time.sleep(0.1)
    shutil.copytree(shop.root, home / "backup")
    shutil.rmtree(shop.root)

    with pytest.raises(WorkspaceError):
        folder_of(agent)
    assert not catalog.checkpoints(Project(home / "backup").store)


def test_a_project_that_the_agent_renamed_is_rewound_under_its_new_name(shop, home, monkeypatch):
    agent = Agent(shop)
    first = agent.edit({"app.py": "changed"})
    monkeypatch.chdir(home)
    agent.shell("mv ../shop ../store")

    agent.rewind(first)

    assert (home / "store/app.py").read_text() == "main"
    assert not shop.root.exists()


def test_a_project_that_cannot_be_found_is_not_made_again(shop, home, cli, monkeypatch):
    Agent(shop).shell("rm app.py")
    monkeypatch.chdir(home)
    os.renames(shop.root, home / "far/away")

    assert "--workspace" in cli("rewind", "s1", "--yes").err
    assert not shop.root.exists()
    cli("rewind", "s1", "--yes", "--workspace", home / "far/away")
    assert (home / "far/away/app.py").read_text() == "main"


def test_a_call_that_names_its_own_folder_is_saved_there(shop):
    worktree = shop.worktree("../beside")
    worktree.checkpoint()
    Agent(shop).hook("call", "before", command="make", workdir=str(worktree.root))
    assert catalog.checkpoints(worktree.store)[-1].call == "call"


def test_another_agents_work_in_a_nested_worktree_is_not_this_ones(shop):
    worktree = shop.worktree("nested")
    agent = Agent(shop)
    with agent.running("make"):
        shop.write({"app.py": "built"})
        Agent(worktree, "s2").edit({"app.py": "the other agent's"})

    agent.rewind(2)

    assert (shop.read("app.py"), worktree.read("app.py")) == ("main", "the other agent's")


def test_what_an_agent_did_in_the_home_folder_is_named(shop, home, cli):
    agent = Agent(Project(home), hooks=False)
    agent.edit({"notes.txt": "changed"})
    agent.shell("./tidy.sh")

    plan = cli("rewind", "s1", "--before", 2, "--yes", "--json").json

    assert [(file["path"], file["action"]) for file in plan["files"]] == [("notes.txt", "leave")]
    assert plan["commands"] == [{"step": 3, "command": "./tidy.sh"}]
    assert "home folder" in plan["warnings"][-1]


def test_a_checkpoint_of_a_worktree_can_be_named_from_the_main_checkout(shop, worktree, cli):
    saved = worktree.checkpoint()
    worktree.write({"app.py": "changed"})
    cli("rewind", "--to", saved.id, "--yes")
    assert worktree.read("app.py") == "main"


@pytest.mark.parametrize(("name", "follows"), [("claude", True), ("kimi", False)])
def test_resume_follows_the_work_if_the_agent_can(shop, home, name, follows):
    worktree = shop.worktree("../beside")
    (home / "log").touch()
    edit = Event("edit", Kind.EDIT, changes=[FileChange(str(worktree / "app.py"))])
    history, session = stored([edit], agent=name, cwd=str(shop.root), path=str(home / "log"))

    start = resume(history, session).start

    assert start.folder == str(worktree.root if follows else shop.root)
