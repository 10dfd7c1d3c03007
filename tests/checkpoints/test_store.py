"""The store's format and limits, and the two ways in: hooks and the watcher."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sessions import folders
from sessions.checkpoints import background, catalog, files, from_hooks, journal, objects, retention
from sessions.checkpoints.from_logs import Watcher
from sessions.checkpoints.store import FORMAT
from sessions.git import OutOfTimeError
from sessions.model.events import Event, Kind
from sessions.settings import Settings
from tests.checkpoints.support import Agent, actions


def kinds(project):
    return [
        f"{saved.kind} gap" if saved.gap else saved.kind
        for saved in catalog.with_gaps(project.store)
    ]


def test_a_store_of_a_newer_format_is_refused_and_left_untouched(project, cli):
    project.checkpoint()
    store = project.store
    Path(store.path("store.json")).write_bytes(
        files.encode({"format": FORMAT + 1, "root": store.root})
    )
    for command in (["checkpoint"], ["checkpoints", "--prune"], ["undo", "--yes"]):
        assert "newer version" in cli(*command).err
    assert len(catalog.checkpoints(store)) == 1


def test_a_torn_line_in_the_list_costs_only_itself(project):
    first = project.checkpoint()
    with open(project.store.path("checkpoints.jsonl"), "ab") as file:
        file.write(b'\n{"id":"torn","ki')
    second = project.checkpoint()
    assert [saved.id for saved in catalog.checkpoints(project.store)] == [first.id, second.id]


def test_a_head_that_a_power_cut_emptied_costs_no_checkpoint(project):
    project.write({"a": "1"})
    saved = project.checkpoint()
    project.sh("rm a")
    Path(project.store.path("HEAD")).write_bytes(b"")
    assert actions(project.rewind_to(saved)) == {"a": "restore"}


def test_size_pressure_spares_last_copies_manual_checkpoints_and_what_undo_needs(project):
    def churn():
        project.write({"churn": os.urandom(1000)})
        return project.checkpoint("after")

    project.write({"deleted": "older copy"})
    churn()
    project.write({"deleted": "newest copy"})
    holder = churn()
    project.sh("rm deleted")
    churn()
    manual = project.checkpoint()
    project.write({"churn": "replaced by the rewind"})
    safety = project.rewind_to(manual).safety
    newest = [churn() for _ in range(3)][-1]

    retention.prune(project.store, Settings(checkpoint_megabytes=0))

    assert [saved.id for saved in catalog.checkpoints(project.store)] == [
        holder.id,
        manual.id,
        safety,
        newest.id,
    ]
    project.rewind_to(holder, "deleted")
    assert project.read("deleted") == "newest copy"
    project.undo()
    project.rewind_to(catalog.find(project.store, safety))
    assert project.read("churn") == "replaced by the rewind"


def test_forgetting_a_session_removes_its_content_and_its_rewinds(project):
    agent = Agent(project)
    other = Agent(project, "s2")
    agent.edit({"a": "a passing secret"})
    agent.rewind(agent.edit({"a": "1", "b": "1"}), "b")
    other.edit({"c": "1"})

    assert retention.forget_sessions(["s1"]) == 6

    assert {saved.session for saved in catalog.checkpoints(project.store)} == {"", "s2"}
    with pytest.raises(objects.DamagedObjectError):
        objects.read(project.store, objects.blob_id(b"a passing secret"))
    assert journal.records(project.store) == []


def test_forgetting_the_last_snapshot_leaves_none_of_its_files(project):
    Agent(project, "s2").edit({"c": "1"})
    Agent(project).edit({"a": "a passing secret"})

    retention.forget_sessions(["s1"])

    with pytest.raises(objects.DamagedObjectError):
        objects.read(project.store, objects.blob_id(b"a passing secret"))
    assert Agent(project, "s2").edit({"c": "2"})


def test_an_excluded_folder_in_the_workspace_is_not_saved(project):
    folders.config_file().parent.mkdir(parents=True, exist_ok=True)
    folders.config_file().write_text('exclude = ["clients/*"]')
    agent = Agent(project)
    agent.edit({"a": "1", "clients/acme/plan.txt": "confidential"})

    state = objects.state(project.store, catalog.checkpoints(project.store)[-1].commit)

    assert dict(state.manifest.unknown) == {"clients/acme/": "excluded in the config"}
    with pytest.raises(objects.DamagedObjectError):
        objects.read(project.store, objects.blob_id(b"confidential"))


def test_a_first_step_in_a_small_project_gets_its_checkpoint(project, monkeypatch):
    monkeypatch.setattr(from_hooks, "FIRST_SNAPSHOT_WAIT_SECONDS", 60)
    project.write({"a": "1"})
    assert from_hooks.at_step(
        str(project.root), "s1", "call", "before", deadline=time.monotonic() + 60
    ).tree
    assert kinds(project) == ["start", "before"]


def test_a_hook_that_runs_out_of_time_leaves_a_gap_and_catches_up_detached(project, monkeypatch):
    detached = []
    monkeypatch.setattr(
        from_hooks, "_detach", lambda store, session: detached.append((store.root, session))
    )
    project.checkpoint()
    with pytest.raises(OutOfTimeError):
        from_hooks.at_step(str(project.root), "s1", "call", "before", deadline=time.monotonic())
    background.catch_up(*detached[0])
    assert kinds(project) == ["manual", "before gap", "start"]


def test_the_hook_path_loads_nothing_heavy():
    code = "import sys, sessions.checkpoints.from_hooks; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {
        "git",
        "msgspec",
        "apsw",
        "pydantic",
        "filelock",
        "textual",
        "dataclasses",
        "hashlib",
    } & set(loaded)


def test_the_watcher_snapshots_after_steps_of_sessions_without_hooks(project):
    project.write({"a": "1", "b": "1"})
    reported = []
    watcher = Watcher(str(project.root), lambda _, checkpoint: reported.append(checkpoint.call))
    watcher.look()
    agent = Agent(project, hooks=False)
    agent.edit({"a": "kept"})
    watcher.look()
    with agent.running("./tidy.sh"):
        project.sh("rm a b")
    watcher.look()
    agent.log(Event("said", Kind.REPLY, "Done", time=time.time()))
    Agent(project, "hooked").shell("touch b; rm b")
    watcher.look()

    assert reported == ["", "s1-1", "s1-2"]
    assert {entry.grade for entry in agent.rewind(3).entries} == {"approximate"}
    assert (project.read("a"), project.read("b")) == ("kept", "1")


def test_a_checkpoint_that_other_steps_share_is_not_used_for_what_they_changed(project):
    project.write({"a": "1", "data": "precious"})
    project.checkpoint()
    agent = Agent(project, hooks=False)
    agent.edit({"a": "wanted"})
    step = agent.edit({"a": "not wanted"})
    agent.shell("rm data")
    assert actions(agent.rewind(step)) == {"a": "side", "data": "restore"}
    assert project.read("a") == "not wanted"
