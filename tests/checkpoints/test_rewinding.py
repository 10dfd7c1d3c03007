"""Rewinding a session's steps, through the commands where a person would."""

import io
import json
import sys
import time

import pytest

from sessions.checkpoints.diffs import hunks
from sessions.cli import terminal
from sessions.model.calls import nickname
from sessions.model.events import Event, Kind, Status
from sessions.rewind import marks
from sessions.rewind import steps as rewinding
from sessions.store.rewound import rewound_steps
from tests.checkpoints.support import Agent, actions, entry_for
from tests.running.support import claude_open

LINES = "".join(f"line {number}\n" for number in range(20))


def taken_back(agent):
    return rewound_steps(agent.history, agent.session)


def rewinds(agent):
    return [
        event for event in agent.history.events(agent.session.number) if event.kind is Kind.REWIND
    ]


def test_a_bare_rewind_offers_the_last_step_that_changed_files_and_then_the_one_before(
    project, cli
):
    agent = Agent(project)
    agent.edit({"a": "1"})
    agent.shell("echo 2 > b; false")
    agent.shell("ls")

    refused = cli("rewind")
    assert (refused.status, "--yes" in refused.err, "before step 3" in refused.out) == (
        1,
        True,
        True,
    )
    assert cli("rewind", "--dry-run", "--json").json["applied"] is False
    assert set(project.tree()) == {"a", "b"}
    cli("rewind", "--yes")
    assert set(project.tree()) == {"a"}
    cli("rewind", "--yes")
    assert not project.tree()
    assert "No step" in cli("rewind", "--yes").err

    cli("undo", "--yes")
    cli("undo", "--yes")
    assert set(project.tree()) == {"a", "b"}
    assert "no rewind to undo" in cli("undo", "--yes").err


def test_only_takes_back_one_step_and_a_later_rewind_does_not_bring_it_back(project, cli):
    project.write({"a": LINES})
    agent = Agent(project)
    first = agent.shell("sed -i.bak 's/line 2$/bad/' a; rm a.bak")
    second = agent.edit({"a": project.read("a") + "good\n"})
    assert cli("rewind", "--only", first, "--yes", "--json").json["files"][0]["action"] == "merge"
    assert project.read("a") == LINES + "good\n"
    agent.rewind(second)
    assert project.read("a") == LINES
    assert agent.plan_before(first).entries == []


def test_paths_limit_a_rewind_and_count_from_the_current_folder(project, cli, monkeypatch):
    project.write({"src/a": "1", "src/b": "1", "src2/c": "1"})
    step = Agent(project).edit({"src/a": "22", "src/b": "22", "src2/c": "22"})
    monkeypatch.chdir(project / "src")
    cli("rewind", "s1", "--before", step, "--keep", "b", "--yes", "--", ".")
    assert [project.read(name) for name in ("src/a", "src/b", "src2/c")] == ["1", "22", "22"]
    assert "not in the workspace" in cli("rewind", "s1", "--yes", "--", "../..").err


def test_a_subagents_changes_go_with_the_step_that_began_it(project):
    parent = Agent(project)
    parent.edit({"kept": "1"})
    step = parent.log(Event("task", Kind.SUBAGENT, child="s1:a", time=time.time()))
    child = Agent(project, "s1:a", parent="s1", relation="subagent")
    inner = child.shell("echo 1 > delegated")
    parent.edit({"later": "1"})
    assert (
        actions(parent.plan_only(step))
        == actions(child.plan_before(inner))
        == {"delegated": "remove"}
    )
    assert actions(parent.plan_before(step)) == {"delegated": "remove", "later": "remove"}
    assert [change.path for change in marks.step_diff(parent.alignment, step).changes] == [
        "delegated"
    ]


def test_calls_that_overlap_are_each_taken_back_once(project):
    project.write({"a": LINES})
    agent = Agent(project)
    with agent.running("make"):
        project.write({"a": LINES + "1\n"})
        inner = agent.edit({"a": LINES + "2\n", "b": "new"})
    assert project.carry_out(agent.plan_before(inner)).entries
    assert project.tree() == {"a": (LINES.encode(), 0o644)}


def test_a_command_whose_end_no_hook_saw_owns_only_what_it_names(project):
    project.write({"named": "1", "other": "1"})
    agent = Agent(project)
    with agent.running("rm named; serve", after=False):
        project.sh("rm named")
    project.write({"other": "the person's"})
    assert actions(agent.plan_before(2)) == {"named": "restore", "other": "leave"}
    assert actions(agent.plan_before(2, "other")) == {"other": "restore"}


def test_calls_that_hooks_know_only_by_their_text_find_their_own_steps(project, monkeypatch):
    agent = Agent(project)
    command = "echo more >> a"
    hook = agent.hook
    monkeypatch.setattr(
        agent, "hook", lambda _, when, **named: hook(nickname(command), when, **named)
    )
    steps = [agent.shell(command) for _ in range(3)]
    assert [entry.grade for entry in agent.rewind(steps[1]).entries] == ["exact"]
    assert (project.read("a"), rewinds(agent)[0].rewound.same_as_after) == ("more\n", "s1-1")


def test_a_refused_call_changed_nothing(project):
    project.write({"a": "1"})
    agent = Agent(project)
    with agent.running("rm a", after=False) as event:
        event.status = Status.REFUSED
    project.sh("rm a")
    assert agent.plan_before(2).entries == []


def test_ignored_files_that_a_step_names_are_saved_for_it(project):
    project.write({".gitignore": "data/\nout/\n", "data/deep/a": "precious", "out/other": "1"})
    before = project.tree()
    agent = Agent(project)
    step = agent.shell("rm -r data")
    agent.edit({"out/new": "1", "out/other": "22"})
    assert actions(agent.rewind(step)) == {
        "data/deep/a": "restore",
        "out/new": "remove",
        "out/other": "restore",
    }
    assert project.tree() == before


def test_undo_keeps_edits_made_since(project):
    project.write({"a": LINES, "b": "1"})
    agent = Agent(project)
    agent.rewind(agent.edit({"a": "bad\n" + LINES, "b": "22"}))
    project.write({"a": LINES + "mine\n", "b": "mine"})
    done = project.undo()
    assert (project.read("a"), project.read("b")) == (f"bad\n{LINES}mine\n", "mine")
    assert "checkpoint" in entry_for(done, "b").reason


def test_a_rewind_is_an_event_that_marks_its_steps_and_names_the_equal_tree(project):
    agent = Agent(project)
    agent.edit({"a.py": "good"})
    agent.shell("python3 -c pass")
    step = agent.edit({"a.py": "broken"})
    agent.rewind(step)
    [rewind] = rewinds(agent)
    assert (rewind.rewound.keys, rewind.rewound.same_as_after) == (["s1-3"], "s1-2")
    assert taken_back(agent) == {step}
    project.write({"mine.py": "1"})
    project.undo()
    assert (rewinds(agent)[1].rewound.undoes, rewinds(agent)[1].rewound.same_as_after) == (
        rewind.key,
        "",
    )
    assert taken_back(agent) == set()


@pytest.mark.parametrize(("edited_since", "status"), [(False, "met"), (True, "open")])
def test_evidence_counts_again_only_if_the_tree_is_the_tested_one(
    project, cli, edited_since, status
):
    agent = Agent(project)
    agent.log(Event("rule", Kind.PROMPT, "Fix it. Done means `pytest` passes.", time=time.time()))
    agent.edit({"a.py": "good"})
    with agent.running("pytest") as event:
        event.output = "2 passed in 0.1s"
        event.exit_code = 0
    step = agent.edit({"a.py": "broken"})
    project.write({"b.py": "mine"} if edited_since else {})
    agent.rewind(step)
    obligations = cli("ledger", "s1", "--json").json["obligations"]
    assert [owed["status"] for owed in obligations if owed["kind"] == "acceptance"] == [status]


def test_rewinding_to_a_checkpoint_needs_no_session_but_shows_in_one_that_worked_since(
    project, cli, home
):
    project.write({"a": "1"})
    saved = cli("checkpoint", "-m", "safe", "--json").json["id"]
    project.write({"a": "22"})
    assert cli("diff", saved[:6], "--json").json[0]["action"] == "update"
    assert cli("rewind", "--to", saved[:6], "--yes").status == 0
    agent = Agent(project)
    agent.edit({"a": "333"})
    claude_open(home, "another", cwd=str(project.root))
    assert "may still be running" in cli("rewind", "--to", saved, "--yes").err
    assert (project.read("a"), taken_back(agent)) == ("1", {2})
    assert cli("checkpoints", "--json").json[-1]["message"] == "safe"


def test_in_a_terminal_unnamed_paths_can_be_unticked(project, cli, monkeypatch):
    agent = Agent(project)
    with agent.running("make"):
        project.write({"built": "1", "mine": "1"})
    monkeypatch.setattr(terminal, "interactive", lambda: True)
    monkeypatch.setattr(sys, "stdin", io.StringIO("\nn\n" + "7\n2\ny\n"))
    assert "Nothing was changed" in cli("rewind").out
    cli("rewind")
    assert set(project.tree()) == {"mine"}


def test_a_folder_that_holds_another_repository_is_refused(project, cli):
    project.commit({"a": "1"})
    step = Agent(project, commit=project.git("rev-parse", "HEAD").strip()).edit({"a": "22"})
    project.sh("rm -rf .git")
    project.commit(message="Another project")
    assert "--workspace" in cli("rewind", "s1", "--before", step, "--yes").err
    assert cli("rewind", "s1", "--before", step, "--yes", "--workspace", ".").status == 0


def test_the_timeline_has_checkpoints_and_the_users_own_commits(project, cli, monkeypatch):
    agent = Agent(project)
    agent.edit({"a": "1"})
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 100} +0000")
    project.commit(message="Mine")
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) + 200} +0000")
    project.commit(message="The agent's")
    agent.log(
        Event(
            "git", Kind.COMMAND, "git commit -m x", time=time.time() + 195, ended=time.time() + 205
        )
    )
    assert [(mark.step, mark.changed) for mark in marks.marks(agent.alignment)] == [
        (2, False),
        (2, True),
    ]
    rows = cli("checkpoints", "s1", "--json").json
    assert [(row["step"], row["message"]) for row in rows if row["kind"] == "commit"] == [
        (2, "Mine")
    ]


def test_a_removed_private_key_is_masked_in_any_hunk(project, cli):
    body = [f"{number:02}" + "Ab3/" * 15 for number in range(20)]
    key = "-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n"
    project.write({"key.pem": key.format("\n".join(body))})
    agent = Agent(project)
    step = agent.edit({"key.pem": key.format("\n".join(body[:10] + body[11:]))})
    [change] = marks.step_diff(agent.alignment, step).changes
    assert body[10] in hunks(project.store, *change, masked=False)
    shown = cli("diff", "--step", step).out + json.dumps(cli("rewind", "--dry-run", "--json").json)
    assert "masked" in shown
    assert "Ab3/" not in shown


def test_wrong_usage_and_missing_things_are_told_apart(project, cli):
    agent = Agent(project)
    assert (
        cli("rewind", "--only", 1, "--conversation").status
        == cli("rewind", "--before", 0).status
        == 2
    )
    assert "no step 9" in cli("rewind", "--before", 9).err
    assert "No checkpoint" in cli("rewind", "--to", "zz").err
    assert "No rewind was interrupted" in cli("rewind", "--finish").err
    assert rewinding.plan_before(agent.alignment, 1).empty


def test_files_stay_as_they_are_if_the_conversation_cannot_be_cut(project, cli):
    step = Agent(project).edit({"a": "1"})
    assert "cannot be cut" in cli("rewind", "--before", step, "--conversation", "--yes").err
    assert project.read("a") == "1"
